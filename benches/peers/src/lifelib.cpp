// Times one of lifelib's engines on one file, and prints the result as a line of JSON.
// It calls the C++ headers directly, so Python's time and memory do not count against lifelib.

#include <chrono>
#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "pattern2.h"
#include "streamlife.h"
#include "upattern.h"

struct Outcome {
    double seconds = 0;
    uint64_t population = 0;
};

template <typename Work> double timed(Work work) {
    auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The bodies of the patterns in an RLE file, or in a list with one on each line.
std::vector<std::string> bodies(const std::string &path) {
    std::ifstream file(path);
    std::vector<std::string> found;
    std::string body;
    for (std::string line; std::getline(file, line);) {
        if (line.empty() || line[0] == '#' || line[0] == 'x') continue;
        body += line;
        if (line.back() == '!') {
            found.push_back(body);
            body.clear();
        }
    }
    return found;
}

Outcome tiles(const std::string &path, uint64_t generations) {
    Outcome outcome;
    for (const std::string &body : bodies(path)) {
        apg::upattern<apg::VTile28, 28> universe;
        std::vector<apg::bitworld> planes = apg::rle2vec(body);
        universe.insertPattern(planes);
        outcome.seconds += timed([&] { universe.advance(0, 0, generations); });
        outcome.population += universe.totalPopulation();
    }
    return outcome;
}

// lifelib counts cells modulo a number, so two remainders are joined. Exact below 2^59.
uint64_t population(apg::pattern &pattern) {
    const uint64_t low = (1 << 30) - 1, high = 1 << 30;
    uint64_t by_low = pattern.popcount(low), by_high = pattern.popcount(high);
    return by_high + high * ((by_low + low - by_high % low) % low);
}

template <typename Tree> Outcome advance(const std::string &path, uint64_t generations) {
    Outcome outcome;
    Tree tree(8000);
    apg::pattern pattern(&tree, path);
    outcome.seconds = timed([&] { pattern = pattern[generations]; });
    outcome.population = population(pattern);
    return outcome;
}

using HashLife = apg::lifetree<uint32_t, 1>;

// The tasks of the same names in tasks.rs.
Outcome cut(const std::string &path, uint64_t) {
    HashLife tree(8000);
    apg::pattern pattern(&tree, path);
    int64_t box[4];
    pattern.getrect(box);
    Outcome outcome;
    outcome.seconds = timed([&] {
        apg::pattern part = pattern.subrect(box[0], box[1], box[2] / 2, box[3] / 2);
        pattern -= part;
        pattern |= part.shift(7, 3);
    });
    outcome.population = population(pattern);
    return outcome;
}

Outcome turn(const std::string &path, uint64_t) {
    // The shift is found in another tree, so that the timed one remembers nothing of it.
    int64_t box[4], turned[4];
    HashLife tree(8000), scratch(8000);
    apg::pattern pattern(&tree, path);
    pattern.getrect(box);
    apg::pattern(&scratch, path).transform("rcw", 0, 0).getrect(turned);
    int64_t dx = box[0] + 12345 - turned[0], dy = box[1] + 678 - turned[1];
    Outcome outcome;
    outcome.seconds = timed([&] { pattern |= pattern.transform("rcw", dx, dy); });
    outcome.population = population(pattern);
    return outcome;
}

int main(int count, char **arguments) {
    const std::map<std::string, Outcome (*)(const std::string &, uint64_t)> jobs = {
        {"tiles", tiles},
        {"hashlife", advance<HashLife>},
        {"streamlife", advance<apg::streamtree<uint32_t, 1>>},
        {"cut", cut},
        {"turn", turn},
    };
    if (count != 4 || !jobs.count(arguments[3])) {
        std::cerr << "usage: lifelib FILE GENERATIONS tiles|hashlife|streamlife|cut|turn\n";
        return 2;
    }
    Outcome outcome = jobs.at(arguments[3])(arguments[1], std::stoull(arguments[2]));
    std::cout << "{\"seconds\": " << outcome.seconds << ", \"population\": " << outcome.population << "}\n";
}
