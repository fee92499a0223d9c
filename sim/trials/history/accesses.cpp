#include "isa/analysis/definitions.hpp"
#include "sim/trials/history/inspect.hpp"
#include "sim/trials/history/watch.hpp"

namespace stagesim::sim::history {
namespace {

class AccessSampler {
public:
    AccessSampler(const isa::Program& lowered, const launch::Invocation& invocation,
                  const devices::Device& device)
        : space_(lowered, invocation), definitions_(lowered), device_(device), banks_(device),
          coalescing_(device) {}

    void see(const machine::Step& step) {
        const trace::LaneAccess access{{step.addresses, device_.chip_wavefront_width},
                                       accessing_lanes(step),
                                       isa::access_bytes(*step.instruction)};
        const launch::BoundArray* const array = space_.find(step.addresses[memory::first_lane(access.lanes)]);
        if (array == nullptr || (array->space != isa::Space::local && array->space != isa::Space::global)) {
            return;
        }
        AccessSample sample{.index = step.index,
                            .opcode = step.instruction->opcode,
                            .array = array->declaration->name,
                            .wavefront = step.wavefront,
                            .is_banked = array->space == isa::Space::local && !device_.local_in_global_memory,
                            .bytes = access.bytes};
        AccessSample& kept = worst[step.index];
        if (sample.is_banked ? measure_passes(sample, *step.instruction, access, kept.count)
                             : measure_transactions(sample, access, kept.count)) {
            sample.offsets.resize(device_.chip_wavefront_width);
            for (const unsigned lane : memory::EachLane(access.lanes)) {
                sample.offsets[lane] = isa::offset_of(step.addresses[lane]);
            }
            kept = std::move(sample);
        }
    }

    std::map<std::uint32_t, AccessSample> worst;

private:
    // These two return whether the access costs more than `so_far`.
    bool measure_passes(AccessSample& sample, const isa::Instruction& instruction,
                        const trace::LaneAccess& access, unsigned so_far) const {
        const bool is_result_used =
            !instruction.results.empty() && !definitions_.readers(instruction.results.front()).empty();
        const auto [use, repeats] = trace::banking_of(device_, instruction, is_result_used);
        const trace::Passes passes = bank_passes(banks_, access, use);
        sample.count = passes.count * repeats;
        sample.ideal = passes.ideal * repeats;
        sample.repeats = repeats;
        if (sample.count > so_far) {
            sample.passes = list_passes(banks_, access, use);
        }
        return sample.count > so_far;
    }

    bool measure_transactions(AccessSample& sample, const trace::LaneAccess& access, unsigned so_far) const {
        std::vector<trace::Request> requests;
        const trace::Transactions transactions = coalesce(coalescing_, access, requests);
        sample.count = transactions.count;
        sample.ideal = transactions.ideal;
        if (sample.count > so_far) {
            sample.transactions = list_transactions(coalescing_, access);
        }
        return sample.count > so_far;
    }

    const launch::AddressSpace space_;
    const isa::analysis::Definitions definitions_;
    const devices::Device& device_;
    trace::BankRules banks_;
    trace::CoalescingRules coalescing_;
};

} // namespace

void sample_accesses(const isa::Program& lowered, const Subject& subject, const devices::Device& device,
                     Inspection& inspection) {
    machine::ExecutionOptions execution = subject.execution;
    // The lowering has placed the waits.
    execution.acks = Acks::automatic;
    AccessSampler sampler(lowered, subject.invocation, device);
    const auto see = [&](const machine::Step& step) {
        if (accessing_lanes(step) != 0) {
            sampler.see(step);
        }
        return true;
    };
    watch_group(lowered, subject.invocation, execution, subject.group, {see});
    for (auto& [index, sample] : sampler.worst) {
        inspection.accesses.push_back(std::move(sample));
    }
    inspection.banks = device.local_banks;
    inspection.bank_bytes = device.local_bank_bytes;
    inspection.segment_bytes = device.global_transaction_bytes;
    const trace::CoalescingRules coalescing(device);
    inspection.lanes_in_order = coalescing.needs_lane_order ? coalescing.window_lanes : 0;
}

} // namespace stagesim::sim::history
