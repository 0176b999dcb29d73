//! Conversions to and from other crates' types.

#[cfg(feature = "serde")]
mod serde {
    use proptest::prelude::*;
    use serde_json::{from_str, to_string};
    use sparse_life::{Board, Rect, Rule};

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

    proptest! {
        #![proptest_config(config(100))]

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
