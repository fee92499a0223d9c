#pragma once

#include <cstdint>
#include <map>
#include <span>

// Choosing work-groups whose lengths are all known. The results map each chosen group to its weight.
namespace stagesim::sim::sampling {

double mean_of(std::span<const double> values);
/// Whether a group takes over twice the mean.
bool has_outliers(std::span<const double> lengths);
/// Whether a group takes so much more than the mean that it matters which others share its compute unit.
bool are_uneven(std::span<const double> lengths);

/// Samples each band of similar lengths separately, and weights the picks to stand for all the band's steps.
/// Picks come in runs of `run` neighbours, and `places` groups of the launch are resident at once.
std::map<std::uint64_t, double> pick_by_length(std::span<const double> lengths, std::uint64_t count,
                                               std::uint64_t run, std::size_t places);

/// For a launch whose groups all start at once, so that their compute units are known: takes all groups of
/// `count` units, among them those that are likely to end last. `count` is at least 3.
std::map<std::uint64_t, double> pick_whole_units(std::span<const double> lengths, std::uint64_t count,
                                                 std::uint64_t all_units);

} // namespace stagesim::sim::sampling
