#include "sim/machine/replay/moves.hpp"

#include "sim/machine/instructions/placed_access.hpp"
#include "sim/memory/vector_targets.hpp"

// A row is a chunk of lanes whose values lie side by side in memory, as they do in a register.
namespace stagesim::sim::machine {
namespace {

std::int32_t place_of(const void* places, std::size_t lane) {
    return static_cast<const std::int32_t*>(places)[lane];
}

template <class T>
inline void blend_chunk(T* __restrict to, const T* __restrict from, LaneMask lanes) {
    const auto chunk = static_cast<std::uint32_t>(lanes);
#pragma omp simd
    for (std::uint32_t lane = 0; lane < chunk_lanes; ++lane) {
        const T is_new = T{0} - (chunk >> lane & 1U);
        to[lane] = (from[lane] & is_new) | (to[lane] & ~is_new);
    }
}

template <class T>
inline void copy_lanes(void* result, const void* values, const void* /*unused*/, const void* /*unused*/,
                       unsigned lanes) {
    for (std::size_t first = 0; first < lanes; first += chunk_lanes) {
        std::memcpy(static_cast<T*>(result) + first, static_cast<const T*>(values) + first,
                    chunk_lanes * sizeof(T));
    }
}

template <class T>
inline void blend_lanes(void* result, const void* values, const void* mask, const void* /*unused*/,
                        unsigned lanes) {
    const LaneMask chosen = *static_cast<const LaneMask*>(mask);
    for (std::size_t first = 0; first < lanes; first += chunk_lanes) {
        blend_chunk(static_cast<T*>(result) + first, static_cast<const T*>(values) + first, chosen >> first);
    }
}

template <class T>
inline void load_rows(void* result, const void* base, const void* places, const void* /*unused*/,
                      unsigned lanes) {
    for (std::size_t first = 0; first < lanes; first += chunk_lanes) {
        std::memcpy(static_cast<T*>(result) + first,
                    static_cast<const std::byte*>(base) + place_of(places, first), chunk_lanes * sizeof(T));
    }
}

template <class T>
inline void load_one_for_each_chunk(void* result, const void* base, const void* places,
                                    const void* /*unused*/, unsigned lanes) {
    for (std::size_t first = 0; first < lanes; first += chunk_lanes) {
        std::fill_n(static_cast<RegisterOf<T>*>(result) + first, chunk_lanes,
                    read_as<T>(static_cast<const std::byte*>(base) + place_of(places, first)));
    }
}

template <class T>
void load_anywhere(void* result, const void* base, const void* places, const void* /*unused*/,
                   unsigned lanes) {
    const std::size_t count = whole_chunks(lanes);
#pragma GCC unroll 16
    for (std::size_t lane = 0; lane < count; ++lane) {
        static_cast<RegisterOf<T>*>(result)[lane] =
            read_as<T>(static_cast<const std::byte*>(base) + place_of(places, lane));
    }
}

template <class T>
inline void store_whole_rows(void* base, const void* values, const void* places, const void* /*mask*/,
                             unsigned lanes) {
    for (std::size_t first = 0; first < lanes; first += chunk_lanes) {
        std::memcpy(static_cast<std::byte*>(base) + place_of(places, first),
                    static_cast<const T*>(values) + first, chunk_lanes * sizeof(T));
    }
}

template <class T>
inline void store_parts_of_rows(void* base, const void* values, const void* places, const void* mask,
                                unsigned lanes) {
    const LaneMask chosen = *static_cast<const LaneMask*>(mask);
    for (std::size_t first = 0; first < lanes; first += chunk_lanes) {
        std::byte* const place = static_cast<std::byte*>(base) + place_of(places, first);
        auto row = read_as<std::array<T, chunk_lanes>>(place);
        blend_chunk(row.data(), static_cast<const T*>(values) + first, chosen >> first);
        std::memcpy(place, row.data(), sizeof row);
    }
}

template <class T>
void store_anywhere(void* base, const void* values, const void* places, const void* mask,
                    unsigned /*lanes*/) {
    for_each_lane(*static_cast<const LaneMask*>(mask), [=](std::size_t lane) {
        std::memcpy(static_cast<std::byte*>(base) + place_of(places, lane),
                    static_cast<const RegisterOf<T>*>(values) + lane, sizeof(T));
    });
}

/// If in each chunk the places of `lanes` are `step` apart, gives each chunk's first lane the place that it
/// would then have.
bool continue_in_chunks(Places& places, LaneMask lanes, std::int32_t step) {
    std::array<std::int32_t, most_lanes / chunk_lanes> starts{};
    const unsigned covered = lanes_to_cover(lanes);
    for (unsigned first = 0; first < covered; first += chunk_lanes) {
        const auto own = static_cast<std::uint32_t>(lanes >> first & first_lanes(chunk_lanes));
        if (own == 0) {
            continue;
        }
        const auto leader = static_cast<std::int32_t>(first_lane(own));
        const std::int32_t start = places[first + leader] - leader * step;
        for (const unsigned lane : EachLane(own)) {
            if (places[first + lane] != start + static_cast<std::int32_t>(lane) * step) {
                return false;
            }
        }
        starts[first / chunk_lanes] = start;
    }
    places = {};
    for (unsigned first = 0; first < covered; first += chunk_lanes) {
        places[first] = starts[first / chunk_lanes];
    }
    return true;
}

template <auto loop>
LaneLoop vectorized() {
    static const LaneLoop widest = VectorTargets<loop>::widest();
    return widest;
}

} // namespace

LaneLoop copying_loop(bool is_wide) {
    return is_wide ? vectorized<copy_lanes<std::uint64_t>>() : vectorized<copy_lanes<std::uint32_t>>();
}

LaneLoop blending_loop(bool is_wide) {
    return is_wide ? vectorized<blend_lanes<std::uint64_t>>() : vectorized<blend_lanes<std::uint32_t>>();
}

LaneLoop gathering_loop(unsigned bytes) {
    return with_type_of_size(bytes, []<class T>(T /*tag*/) -> LaneLoop { return load_anywhere<T>; });
}

LaneLoop loading_loop(Places& places, LaneMask lanes, unsigned bytes) {
    return with_type_of_size(bytes, [&]<class T>(T /*tag*/) -> LaneLoop {
        if (std::is_same_v<T, RegisterOf<T>> && continue_in_chunks(places, lanes, sizeof(T))) {
            return vectorized<load_rows<RegisterOf<T>>>();
        }
        return continue_in_chunks(places, lanes, 0) ? vectorized<load_one_for_each_chunk<T>>()
                                                    : load_anywhere<T>;
    });
}

LaneLoop storing_loop(Places& places, LaneMask lanes, unsigned bytes, bool may_be_fewer) {
    return with_type_of_size(bytes, [&]<class T>(T /*tag*/) -> LaneLoop {
        if (!std::is_same_v<T, RegisterOf<T>> || !continue_in_chunks(places, lanes, sizeof(T))) {
            return store_anywhere<T>;
        }
        return !may_be_fewer && lanes == first_lanes(lanes_to_cover(lanes))
                   ? vectorized<store_whole_rows<RegisterOf<T>>>()
                   : vectorized<store_parts_of_rows<RegisterOf<T>>>();
    });
}

} // namespace stagesim::sim::machine
