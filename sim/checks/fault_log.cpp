#include "sim/checks/fault_log.hpp"

#include <algorithm>

namespace stagesim::sim::checks {
namespace {

constexpr unsigned line_key_bits = 28;

} // namespace

void FaultLog::begin_group(std::uint64_t group) {
    group_ = group;
    races_in_group_ = 0;
    is_synchronization_broken_ = false;
}

Fault* FaultLog::count_or_create(Kind kind, Site earlier, Site later, std::uint64_t count,
                                 bool is_suspicion) {
    const findings::Origin origin =
        is_suspicion ? findings::Origin::follows_broken_synchronization : info(kind).origin;
    if (is_synchronization_broken_ && origin == findings::Origin::follows_broken_synchronization) {
        return nullptr;
    }
    is_synchronization_broken_ =
        is_synchronization_broken_ || origin == findings::Origin::breaks_synchronization;

    races_in_group_ += is_race(kind) ? count : 0;
    const std::uint64_t first = launch_->line_key(earlier.instruction);
    const std::uint64_t second = launch_->line_key(later.instruction);
    const std::uint64_t lines = std::min(first, second) << line_key_bits | std::max(first, second);
    const std::uint64_t key = static_cast<std::uint64_t>(kind) << (2 * line_key_bits) | lines;
    // A racy loop hits the same fault millions of times in a row.
    if (last_counted_ >= faults_.size() || faults_[last_counted_].key != key) {
        last_counted_ = position_by_key_.try_emplace(key, faults_.size()).first->second;
    }
    if (last_counted_ < faults_.size()) {
        Fault& known = faults_[last_counted_];
        known.count += count;
        known.is_suspicion &= is_suspicion;
        return &known;
    }
    return &faults_.emplace_back(Fault{kind, {earlier, later}, {}, group_, count, key, false, is_suspicion});
}

void FaultLog::describe_fault(Fault& fault, Description description) {
    fault.description = std::move(description);
    const std::vector<Site>& further = fault.description.further_sites;
    fault.sites.insert(fault.sites.end(), further.begin(), further.end());
}

void FaultLog::add_all(const FaultLog& later, std::uint64_t times) {
    for (const Fault& fault : later.faults_) {
        const auto [entry, is_new] = position_by_key_.try_emplace(fault.key, faults_.size());
        if (is_new) {
            faults_.emplace_back(fault).count = 0;
        }
        Fault& known = faults_[entry->second];
        known.count += fault.count * times;
        known.crosses_wavefronts |= fault.crosses_wavefronts;
        known.is_suspicion &= fault.is_suspicion;
    }
}

void FaultLog::clear() {
    if (!faults_.empty()) {
        faults_.clear();
        position_by_key_.clear();
    }
}

std::uint64_t FaultLog::racing_accesses() const {
    std::uint64_t total = 0;
    for (const Fault& fault : faults_) {
        total += is_race(fault.kind) ? fault.count : 0;
    }
    return total;
}

std::vector<Fault> FaultLog::sorted() const {
    std::vector<Fault> faults;
    for (std::size_t kind = 0; kind < findings::kind_table.size(); ++kind) {
        std::ranges::copy_if(faults_, std::back_inserter(faults),
                             [&](const Fault& fault) { return fault.kind == static_cast<Kind>(kind); });
    }
    return faults;
}

} // namespace stagesim::sim::checks
