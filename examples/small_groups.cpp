// Sixteen work-items make a 16x16 tile of an image, a column each. How should they be put into work-groups?
//
// A group of 16 fills a quarter of a 64-lane wavefront, and the other lanes idle. Four such teams in one
// group use them all. Letting 64 items load for 16 workers speeds up only the loading.
//
//     stagesim compare small_groups.cpp
#include <stagesim/dsl.hpp>

#include <string>

using namespace stagesim::dsl;

namespace {

constexpr int side = 16;
constexpr int cells = side * side;
constexpr int tiles_across = 64;
constexpr int tiles_down = 40;
constexpr int tiles = tiles_across * tiles_down;
constexpr int wavefront = 64;

using Picture = Image2D<Access::write_only>;

void declare_defaults(unsigned items, unsigned tiles_per_group) {
    default_device("cypress");
    default_launch({.global = {tiles / tiles_per_group * items}, .local = {items}});
    default_argument("in", "iota:" + std::to_string(tiles * cells));
    default_argument("out", "image:" + std::to_string(tiles_across * side) + "x" +
                                std::to_string(tiles_down * side) + ":r:unsigned_int32");
}

void load_tile(Pointer<uint> tile, Pointer<const uint> source, Value<int> loader, int loaders) {
    for (int first = 0; first < cells; first += loaders) {
        tile[first + loader] = source[first + loader];
    }
    barrier();
}

/// Each cell depends on the one above it, so a column is one item's work. It reads the mirrored column too.
void make_column(Pointer<uint> tile, Picture out, Value<int> number, Value<int> column) {
    auto x = number % tiles_across * side + column;
    auto top = number / tiles_across * side;
    Var<uint> above = 0;
    for (int row = 0; row < side; ++row) {
        above = above / 2 + tile[row * side + column] + tile[row * side + side - 1 - column];
        write_imageui(out, {x, top + row}, above);
    }
}

} // namespace

STAGESIM_KERNEL(one_team, Global<const uint> in, Picture out) {
    declare_defaults(side, 1);
    Local<uint> tile("tile", cells);
    auto column = cast<int>(local_id(0));
    load_tile(tile, in + group_id(0) * cells, column, side);
    make_column(tile, out, group_id(0), column);
}

STAGESIM_KERNEL(four_teams, Global<const uint> in, Picture out) {
    constexpr int teams = wavefront / side;
    declare_defaults(wavefront, teams);
    // One row of padding puts neighbouring teams on different banks.
    Local<uint, 2> team_tiles("team_tiles", teams, cells + side);
    auto team = local_id(0) / side;
    auto column = cast<int>(local_id(0) % side);
    auto number = group_id(0) * teams + team;
    load_tile(team_tiles[team], in + number * cells, column, side);
    make_column(team_tiles[team], out, number, column);
}

STAGESIM_KERNEL(many_loaders, Global<const uint> in, Picture out) {
    declare_defaults(wavefront, 1);
    Local<uint> tile("tile", cells);
    auto item = cast<int>(local_id(0));
    load_tile(tile, in + group_id(0) * cells, item, wavefront);
    If(item < side) {
        make_column(tile, out, group_id(0), item);
    }
}
