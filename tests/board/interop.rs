//! Conversions to and from other crates' types.

#[cfg(feature = "serde")]
mod serde {
    use proptest::prelude::*;
    use serde_json::{from_str, to_string};
    use sparse_life::{Board, Engine, Rect, Rule, Simulation, patterns};

    use crate::common::{config, positions, rules};

    #[test]
    fn the_layouts_never_change() {
        let text = r#"{"rule":"B36/S23:T8,6","generation":7,"cells":[[2,-3],[-1,0],[0,0]]}"#;
        let mut board = Board::with_rule("23/36:t8,6".parse().unwrap());
        board.extend([(0, 0), (-1, 0), (2, -3)]);
        board.set_generation(7);
        assert_eq!(to_string(&board).unwrap(), text);
        assert_eq!(from_str::<Board>(text).unwrap(), board);

        let (text, rect) = (r#"{"min":[-1,2],"max":[3,4]}"#, Rect::new((3, 2), (-1, 4)));
        assert_eq!(to_string(&rect).unwrap(), text);
        assert_eq!(from_str::<Rect>(text).unwrap(), rect);

        assert_eq!(to_string(&Rule::LIFE).unwrap(), r#""B3/S23""#);
        assert_eq!(
            from_str::<Board>(r#"{"cells":[[1,2],[1,2]]}"#).unwrap(),
            Board::from([(1, 2)])
        );
    }

    #[test]
    fn invalid_values_are_refused() {
        for (text, words) in [
            (r#"{"rule":"B03/S23","cells":[]}"#, "B0 rule"),
            (r#"{"rule":"B3/S23:P2,2","cells":[[1,0]]}"#, "(1, 0)"),
            (r#"{"rules":"B2/S","cells":[]}"#, "unknown field `rules`"),
            (r#"{"cells":[[9223372036854775808,0]]}"#, "i64"),
            ("{}", "missing field `cells`"),
        ] {
            let message = from_str::<Board>(text).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
        let inside_out = from_str::<Rect>(r#"{"min":[0,5],"max":[3,4]}"#);
        assert!(inside_out.unwrap_err().to_string().contains("(0, 5)"));
    }

    #[test]
    fn a_board_that_could_not_be_read_back_is_not_written() {
        let mut board = Board::with_rule("B3/S23:P2,2".parse().unwrap());
        board.insert((1, 0));
        assert!(
            to_string(&board)
                .unwrap_err()
                .to_string()
                .contains("(1, 0)")
        );
    }

    /// The one live cell is (2, -3).
    const SAVED: &str = r#"{"version":1,"macrocell":"[M2] (sparse-life)\n#R B36/S23:T8,6\n#G 7\n$$$$..*$\n4 0 0 1 0\n5 0 2 0 0\n"}"#;

    #[test]
    fn a_simulations_first_layout_stays_readable() {
        let read: Simulation = from_str(SAVED).unwrap();
        assert_eq!(Vec::from_iter(&read), [(2, -3)]);
        assert_eq!(read.rule().to_string(), "B36/S23:T8,6");
        assert_eq!(read.generation(), 7);
        assert_eq!(to_string(&read).unwrap(), SAVED);
    }

    #[test]
    fn damaged_simulations_are_refused() {
        for (from, to, words) in [
            (r#""version":1"#, r#""version":2,"more":0"#, "version 2"),
            (r#""version":1,"#, "", "missing field `version`"),
            ("T8,6", "T2,2", "(2, -3)"),
            ("4 0 0 1 0", "4 0 0 9 0", "line 5"),
            ("4 0 0 1 0", "4 0 0 0 0", "cut short"),
        ] {
            let read = from_str::<Simulation>(&SAVED.replace(from, to));
            let message = read.unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
        assert!(from_str::<Simulation>(r#"{"version":1,"macrocell":""}"#).is_err());
        let later = bincode::serialize(&(2_u32, 0_u8)).unwrap();
        let error = bincode::deserialize::<Simulation>(&later).unwrap_err();
        assert!(error.to_string().contains("version 2"), "{error}");

        let mut outside = Simulation::with_rule(Rule::LIFE.with_walls(2, 2).unwrap());
        outside.insert((1, 0));
        let error = to_string(&outside).unwrap_err();
        assert!(error.to_string().contains("(1, 0)"), "{error}");
    }

    #[test]
    fn a_simulation_of_any_population_is_saved_and_runs_on() {
        let mut gun = Simulation::from(patterns::get("gosper-glider-gun").unwrap());
        gun.advance(1 << 39).unwrap();
        let saved = bincode::serialize(&("before", &gun, "after")).unwrap();
        let (_, mut read, after): (&str, Simulation, &str) = bincode::deserialize(&saved).unwrap();
        assert_eq!((&read, after), (&gun, "after"));
        read.advance(1 << 39).unwrap();
        assert_eq!(read.population(), 183_251_938_004);
    }

    proptest! {
        #![proptest_config(config(100))]

        #[test]
        fn simulations_round_trip(rule in rules(), cells in prop::collection::vec(positions(12), 0..20), generation in 0..u64::MAX - 1) {
            let mut board = rule.board(cells);
            board.set_generation(generation);
            let mut on_tiles = Simulation::from(board.clone());
            on_tiles.set_engine(Engine::Tiles);
            on_tiles.step().unwrap();
            let mut stepped = board.clone();
            stepped.step().unwrap();
            for (simulation, board) in [(Simulation::from(board.clone()), board), (on_tiles, stepped)] {
                let from_json: Simulation = from_str(&to_string(&simulation).unwrap()).unwrap();
                let from_bytes = bincode::deserialize(&bincode::serialize(&simulation).unwrap()).unwrap();
                for read in [from_json, from_bytes] {
                    prop_assert_eq!((read.generation(), &read.to_board().unwrap()), (board.generation(), &board));
                }
            }
        }

        #[test]
        fn boards_round_trip(rule in rules(), cells in prop::collection::vec(positions(12), 0..20), generation: u64) {
            let mut board = rule.board(cells);
            board.set_generation(generation);
            let read: Board = from_str(&to_string(&board).unwrap()).unwrap();
            prop_assert_eq!((read.generation(), read), (generation, board));
        }
    }
}

#[cfg(feature = "ndarray")]
mod ndarray {
    use ndarray::{Array2, array, s};
    use sparse_life::{Board, ErrorKind, Rect, Simulation};

    use crate::common::picture;

    #[test]
    fn the_first_axis_is_y_in_both_directions() {
        let array = array![[true, false, false], [false, false, true]];
        let board = Board::from_ndarray(&array, (-5, 7)).unwrap();
        assert_eq!(board, Board::from([(-5, 7), (-3, 8)]));
        let window = Rect::new((-5, 7), (-3, 8));
        assert_eq!(board.to_ndarray::<bool>(window).unwrap(), array);
        assert_eq!(
            Simulation::from(board).to_ndarray::<bool>(window).unwrap(),
            array
        );
    }

    #[test]
    fn views_are_read_in_their_own_order() {
        let array = array![[1, 1, 0], [0, 0, 1]];
        let read = |view| Board::from_ndarray(view, (0, 0)).unwrap();
        let (transposed, backward) = (array.t(), array.slice(s![.., ..;-1]));
        assert_eq!(read(&transposed), picture("O. O. .O"));
        assert_eq!(read(&backward), picture(".OO O.."));
        assert!(
            Board::from_ndarray(&Array2::<u8>::zeros((1 << 30, 0)), (0, 0))
                .unwrap()
                .is_empty()
        );
    }

    #[test]
    fn bad_values_and_huge_windows_are_refused() {
        let error = Board::from_ndarray(&array![[0, 255_u8]], (0, 0)).unwrap_err();
        assert!(error.to_string().contains("row 0, column 1 holds 255"));
        let error = Board::new().to_ndarray::<u8>(Rect::PLANE).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::LimitExceeded);
    }
}
