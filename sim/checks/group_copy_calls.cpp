#include "sim/checks/group_copy_calls.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::sim::checks {

void GroupCopyCallChecker::report(const GroupCopyCalled& call, std::uint32_t other,
                                  std::string_view problem) {
    const Site site{call.instruction, "copy"};
    log_.add(Kind::copy_divergence, site, [&] {
        return Description{
            .parties = {earlier(site, call.item)},
            .message = fmt::format("{} makes its {}'s copy on {}, and {} {}", name_of(call.item),
                                   launch_.group_word(), launch_.line_name(call.instruction),
                                   item_name(other), problem),
            .explanation = fmt::format(
                "Each {0} copies only a share, so all must make the call, with the same arguments. "
                "For one {0}'s own copy, leave the group out.",
                launch_.item_word())};
    });
}

void GroupCopyCallChecker::on(const GroupStarted& /*event*/) {
    calls_.clear();
}

void GroupCopyCallChecker::on(const GroupCopyCalled& event) {
    if (calls_.empty()) {
        counts_.assign(group_.size().count(), 0);
    }
    const std::size_t number = counts_[event.item]++;
    if (number == calls_.size()) {
        calls_.push_back(event);
    } else if (calls_[number].arguments != event.arguments) {
        report(calls_[number], event.item, "passes other arguments");
    }
}

void GroupCopyCallChecker::require_equal_counts() {
    if (calls_.empty()) {
        return;
    }
    if (const auto fewest = std::ranges::min_element(counts_); *fewest < calls_.size()) {
        report(calls_[*fewest], fewest - counts_.begin(), "does not");
    }
    calls_.clear();
}

void GroupCopyCallChecker::on(const BarrierPassed& /*event*/) {
    require_equal_counts();
}

void GroupCopyCallChecker::on(const GroupFinished& /*event*/) {
    require_equal_counts();
}

} // namespace stagesim::sim::checks
