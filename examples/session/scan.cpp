// A prefix sum in three kernels over one Session, whose memory outlives each launch.
//
// The first kernel scans each work-group's part of the array, and stores a pointer to that part. The second
// scans the parts' totals. The third follows the stored pointers, and adds to each part the total before it.
#include <stagesim/dsl.hpp>
#include <stagesim/stagesim.hpp>

#include <iostream>
#include <numeric>

using namespace stagesim::dsl;

namespace {

constexpr int group_size = 64;
/// The second kernel scans all totals in one work-group.
constexpr int groups = group_size;
constexpr int elements = groups * group_size;

/// The sum of this work-item's value and those of the work-items before it in its group.
Value<int> inclusive_sum(const Value<int>& value) {
    Local<int> sums("sums", group_size);
    auto item = local_id(0);
    Var<int> sum = value;
    for (int distance = 1; distance < group_size; distance *= 2) {
        sums[item] = sum;
        barrier();
        If(item >= distance) {
            sum += sums[item - distance];
        }
        barrier();
    }
    return sum;
}

STAGESIM_KERNEL(scan_parts, Global<int> data, Global<int> totals, Global<int*> parts) {
    auto part = data + group_id(0) * group_size;
    auto sum = inclusive_sum(part[local_id(0)]);
    part[local_id(0)] = sum;
    If(local_id(0) == group_size - 1) {
        totals[group_id(0)] = sum;
        parts[group_id(0)] = part;
    }
}

STAGESIM_KERNEL(scan_totals, Global<int> totals) {
    auto total = totals[local_id(0)];
    totals[local_id(0)] = inclusive_sum(total) - total;
}

/// `data` is none of its arguments.
STAGESIM_KERNEL(add_totals, Global<const int> totals, Global<int*> parts) {
    Pointer<int> part = parts[group_id(0)];
    part[local_id(0)] += totals[group_id(0)];
}

} // namespace

int main() {
    std::vector<int> numbers(elements);
    std::iota(numbers.begin(), numbers.end(), 1);

    stagesim::Session session;
    const auto data = session.allocate(numbers, "data");
    const auto totals = session.allocate<int>(groups);
    const auto parts = session.allocate<int*>(groups);

    const stagesim::Launch all_groups{.global = {elements}, .local = {group_size}};
    const stagesim::Launch one_group{.global = {group_size}, .local = {group_size}};
    session.launch(scan_parts, all_groups, {{"data", data}, {"totals", totals}, {"parts", parts}});
    session.launch(scan_totals, one_group, {{"totals", totals}});
    session.launch(add_totals, all_groups, {{"totals", totals}, {"parts", parts}});

    const std::vector<int> sums = session.read(data);
    const stagesim::Report report = session.report();
    std::cout << to_text(report) << "The last sum is " << sums.back() << ".\n";

    std::inclusive_scan(numbers.begin(), numbers.end(), numbers.begin());
    return report.is_clean() && sums == numbers ? 0 : 1;
}
