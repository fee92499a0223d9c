#include "sim/timing/sampling/census.hpp"

#include "sim/machine/work_group.hpp"
#include "sim/memory/snapshot.hpp"
#include "sim/timing/model/chip.hpp"

#include <utility>

namespace stagesim::sim::sampling {
namespace {

/// Enough slices to follow a cache that warms up, and few enough that a sample has groups in each.
constexpr std::uint64_t most_slices = 16;

/// Measures the work-groups of one launch, which run on one thread.
class CensusTaker final : public machine::ListenerFactory {
public:
    CensusTaker(const trace::TimedLaunch& launch, const CensusOptions& options)
        : launch_(launch), options_(options), shape_(launch.device), banks_(launch.device),
          coalescing_(launch.device), placement_(launch.program, launch.space, shape_.line_bytes),
          line_shift_(std::countr_zero(shape_.line_bytes)),
          sector_shift_(std::countr_zero(shape_.sector_bytes)),
          l2_(std::ranges::count(options.variation.is_indirect, true) == 0
                  ? 0
                  : launch.device.l2_bytes >> line_shift_),
          is_indirect_(launch.space.arrays().size()) {
        const std::uint64_t groups = launch.invocation.launch.groups().count();
        census_.lengths.resize(groups);
        census_.slice_groups = std::max<std::uint64_t>(model::place_count(launch), groups / most_slices + 1);
        census_.missed_bytes.resize(is_indirect_.size(), std::vector<double>(most_slices));
    }

    std::unique_ptr<machine::Listener> make_listener(const machine::WorkGroup& group) override {
        return std::make_unique<GroupListener>(*this, group);
    }
    bool wants_early_end() const override { return false; }

    Census take_result(bool has_finished) {
        census_.end = has_finished   ? Census::End::finished
                      : is_abandoned ? Census::End::too_long
                                     : Census::End::failed;
        for (std::size_t array = 0; array < is_indirect_.size(); ++array) {
            census_.missed_bytes[array].resize(is_indirect_[array] ? most_slices : 0);
        }
        return std::move(census_);
    }

private:
    class GroupListener final : public machine::Listener {
    public:
        GroupListener(CensusTaker& taker, const machine::WorkGroup& group) : taker_(taker), group_(group) {}

        void hear(const machine::Event& event) override {
            if (const auto* const access = std::get_if<machine::MemoryAccess>(&event)) {
                length_ += taker_.cost_of(access->access, group_.number());
            } else if (const auto* const copy = std::get_if<machine::OperationStarted>(&event)) {
                for (const memory::Pieces& run : copy->operation.source.footprint) {
                    length_ += static_cast<double>(run.bytes * run.count) / taker_.shape_.line_bytes;
                }
            } else if (std::holds_alternative<machine::GroupFinished>(event)) {
                taker_.count(group_.number(),
                             std::exchange(length_, 0) + static_cast<double>(group_.totals.executed));
            }
        }
        Delivery take_results() override { return {}; }

    private:
        CensusTaker& taker_;
        const machine::WorkGroup& group_;
        double length_ = 0;
    };

    void count(std::uint64_t group, double length) {
        census_.lengths[group] = length;
        total_length_ += length;
        if (total_length_ > options_.most_length) {
            is_abandoned = true;
        }
    }

    /// What an access costs beyond its step.
    unsigned cost_of(const memory::Access& access, std::uint64_t group) {
        if (launch_.space[access.array].space == isa::Space::local) {
            if (!options_.variation.is_irregular[access.instruction]) {
                return 0;
            }
            const trace::Passes passes = trace::bank_passes(
                banks_, {{access.offsets, launch_.device.chip_wavefront_width}, access.lanes, access.bytes},
                memory::is_atomic(access.use) ? trace::BankUse::atomic : trace::BankUse::store);
            return passes.count - passes.ideal;
        }
        if (memory::is_atomic(access.use)) {
            count_atomics(access);
        }
        if (access.is_dense && !l2_.exists()) {
            return ((access.hull.end - 1) >> line_shift_) - (access.hull.begin >> line_shift_) + 1;
        }
        // Only neighbouring lanes share a request here, which spares sorting them.
        unsigned requests = 0;
        trace::Request request;
        for (const unsigned lane : memory::EachLane(access.lanes)) {
            const std::uint64_t offset = access.offsets[lane];
            if (requests == 0 || offset >> line_shift_ != request.line) {
                look_up(access, request, group);
                request = {offset >> line_shift_};
                ++requests;
            }
            request.sectors |= 1U << ((offset & (shape_.line_bytes - 1)) >> sector_shift_);
        }
        look_up(access, request, group);
        return requests;
    }

    std::uint64_t first_line_of(const memory::Access& access) {
        return isa::base_address(placement_.place_of(access.array)) >> line_shift_;
    }

    void count_atomics(const memory::Access& access) {
        requests_.clear();
        trace::coalesce(coalescing_,
                        {{access.offsets, launch_.device.chip_wavefront_width}, access.lanes, access.bytes},
                        requests_);
        for (const trace::Request& request : requests_) {
            census_.atomic_rounds[first_line_of(access) + request.line] += request.rounds;
        }
    }

    /// The request's line is counted from the start of the array.
    void look_up(const memory::Access& access, const trace::Request& request, std::uint64_t group) {
        if (request.sectors == 0 || !l2_.exists()) {
            return;
        }
        const isa::ArrayId array = placement_.place_of(access.array);
        is_indirect_[array] = is_indirect_[array] || options_.variation.is_indirect[access.instruction];
        model::Cache::Line evicted;
        model::Cache::Line& line = l2_.touch(first_line_of(access) + request.line, evicted);
        if (const std::uint32_t missing = request.sectors & ~line.valid; missing != 0) {
            const std::uint32_t fetched = shape_.whole_bursts(missing);
            census_.missed_bytes[array][group / census_.slice_groups] += shape_.bytes_of(fetched);
            line.valid |= fetched;
        }
    }

    const trace::TimedLaunch& launch_;
    const CensusOptions& options_;
    model::LineShape shape_;
    trace::BankRules banks_;
    trace::CoalescingRules coalescing_;
    std::vector<trace::Request> requests_;
    trace::Placement placement_;
    unsigned line_shift_;
    unsigned sector_shift_;
    model::Cache l2_;
    /// For each array, whether it was accessed indirectly.
    std::vector<bool> is_indirect_;
    Census census_;
    double total_length_ = 0;
};

} // namespace

Census take_census(const decoding::Executable& executable, const trace::TimedLaunch& launch,
                   const machine::ExecutionOptions& execution, const CensusOptions& options) {
    const memory::Rollback rollback(*launch.invocation.memory);
    const machine::KernelLaunch kernel_launch(executable, launch.invocation);
    const machine::Configuration configuration{
        .wavefront_width = execution.lanes(), .is_sequential = true, .pacing = options.pacing};
    CensusTaker taker(launch, options);
    return taker.take_result(machine::dispatch(kernel_launch, execution, configuration, taker).finished);
}

} // namespace stagesim::sim::sampling
