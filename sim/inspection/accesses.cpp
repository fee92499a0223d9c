#include "sim/inspection/inspect.hpp"
#include "sim/inspection/watch.hpp"
#include "sim/timing/access_rules.hpp"

namespace stagesim::sim {
namespace {

class AccessSampler {
public:
    AccessSampler(const isa::Program& program, const Device& device)
        : program_(program), device_(device), banks_(device), coalescing_(device) {}

    void see(const Step& step) {
        const isa::ArrayId array = isa::array_of(step.addresses[std::countr_zero(step.lanes)]);
        if (array >= program_.arrays.size()) {
            return;
        }
        const isa::Space space = program_.arrays[array].space;
        if (space != isa::Space::local && space != isa::Space::global) {
            return;
        }
        AccessSample sample = measure(step, space == isa::Space::local && !device_.local_in_global_memory);
        AccessSample& kept = worst[step.index];
        if (sample.count > kept.count) {
            sample.array = array;
            sample.offsets.resize(device_.chip_wavefront_width);
            visit_lanes(step.lanes,
                        [&](unsigned lane) { sample.offsets[lane] = isa::offset_of(step.addresses[lane]); });
            kept = std::move(sample);
        }
    }

    std::map<std::uint32_t, AccessSample> worst;

private:
    AccessSample measure(const Step& step, bool is_banked) const {
        const LaneAccess access{
            {step.addresses, device_.chip_wavefront_width}, step.lanes, isa::access_bytes(*step.instruction)};
        AccessSample sample{.index = step.index,
                            .opcode = step.instruction->opcode,
                            .wavefront = step.wavefront,
                            .is_banked = is_banked,
                            .bytes = access.bytes};
        if (is_banked) {
            const Passes passes = bank_passes(banks_, access, bank_use(step.instruction->opcode));
            sample.count = passes.count;
            sample.ideal = passes.ideal;
            sample.window_lanes = bank_window(access.bytes);
        } else {
            std::vector<Request> requests;
            const Transactions transactions = coalesce(coalescing_, access, requests);
            sample.count = transactions.count;
            sample.ideal = transactions.ideal;
            sample.window_lanes = coalescing_.window_lanes;
        }
        return sample;
    }

    static BankUse bank_use(isa::Opcode opcode) {
        if (opcode == isa::Opcode::atomic) {
            return BankUse::atomic;
        }
        return opcode == isa::Opcode::load ? BankUse::load : BankUse::store;
    }

    unsigned bank_window(unsigned bytes) const {
        const unsigned words = banks_.wide == BankRules::Wide::word_by_word ? 1 : bytes / banks_.bank_bytes;
        return std::max(banks_.window_lanes / std::bit_ceil(words), 1U);
    }

    const isa::Program& program_;
    const Device& device_;
    BankRules banks_;
    CoalescingRules coalescing_;
};

} // namespace

void sample_accesses(const isa::Program& lowered, const Invocation& invocation,
                     const ExecutionOptions& execution, const Device& device, Inspection& inspection) {
    AccessSampler sampler(lowered, device);
    watch_group(lowered, invocation, execution, 0, [&](const Step& step) {
        if (touches_memory(step)) {
            sampler.see(step);
        }
        return true;
    });
    for (auto& [index, sample] : sampler.worst) {
        inspection.accesses.push_back(std::move(sample));
    }
    inspection.banks = device.local_banks;
    inspection.bank_bytes = device.local_bank_bytes;
    inspection.segment_bytes = device.global_transaction_bytes;
    inspection.needs_lane_order = CoalescingRules(device).needs_lane_order;
}

} // namespace stagesim::sim
