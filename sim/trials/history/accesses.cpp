#include "sim/timing/trace/access_rules.hpp"
#include "sim/trials/history/inspect.hpp"
#include "sim/trials/history/watch.hpp"

namespace stagesim::sim::history {
namespace {

class AccessSampler {
public:
    AccessSampler(const launch::AddressSpace& space, const devices::Device& device)
        : space_(space), device_(device), banks_(device), coalescing_(device) {}

    void see(const machine::Step& step) {
        const isa::ArrayId array = space_.position_of(step.addresses[std::countr_zero(step.lanes)]);
        if (array == launch::AddressSpace::none) {
            return;
        }
        const isa::Space space = space_[array].space;
        if (space != isa::Space::local && space != isa::Space::global) {
            return;
        }
        AccessSample sample = measure(step, space == isa::Space::local && !device_.local_in_global_memory);
        AccessSample& kept = worst[step.index];
        if (sample.count > kept.count) {
            sample.array = space_[array].declaration->name;
            sample.offsets.resize(device_.chip_wavefront_width);
            visit_lanes(accessing_lanes(step),
                        [&](unsigned lane) { sample.offsets[lane] = isa::offset_of(step.addresses[lane]); });
            kept = std::move(sample);
        }
    }

    std::map<std::uint32_t, AccessSample> worst;

private:
    AccessSample measure(const machine::Step& step, bool is_banked) const {
        const trace::LaneAccess access{{step.addresses, device_.chip_wavefront_width},
                                       accessing_lanes(step),
                                       isa::access_bytes(*step.instruction)};
        AccessSample sample{.index = step.index,
                            .opcode = step.instruction->opcode,
                            .wavefront = step.wavefront,
                            .is_banked = is_banked,
                            .bytes = access.bytes};
        if (is_banked) {
            const trace::Passes passes = bank_passes(banks_, access, bank_use(*step.instruction));
            sample.count = passes.count;
            sample.ideal = passes.ideal;
            sample.window_lanes = bank_window(access.bytes);
        } else {
            std::vector<trace::Request> requests;
            const trace::Transactions transactions = coalesce(coalescing_, access, requests);
            sample.count = transactions.count;
            sample.ideal = transactions.ideal;
            sample.window_lanes = coalescing_.window_lanes;
        }
        return sample;
    }

    static trace::BankUse bank_use(const isa::Instruction& access) {
        if (access.opcode == isa::Opcode::atomic) {
            return trace::BankUse::atomic;
        }
        return access.opcode == isa::Opcode::load && !isa::moves_core_rows(access) ? trace::BankUse::load
                                                                                   : trace::BankUse::store;
    }

    unsigned bank_window(unsigned bytes) const {
        const unsigned words =
            banks_.wide == trace::BankRules::Wide::word_by_word ? 1 : bytes / banks_.bank_bytes;
        return std::max(banks_.window_lanes / std::bit_ceil(words), 1U);
    }

    const launch::AddressSpace& space_;
    const devices::Device& device_;
    trace::BankRules banks_;
    trace::CoalescingRules coalescing_;
};

} // namespace

void sample_accesses(const isa::Program& lowered, const launch::Invocation& invocation,
                     const machine::ExecutionOptions& execution, const devices::Device& device,
                     Inspection& inspection) {
    const launch::AddressSpace space(lowered, invocation);
    AccessSampler sampler(space, device);
    watch_group(lowered, invocation, execution, 0, [&](const machine::Step& step) {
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
    inspection.needs_lane_order = trace::CoalescingRules(device).needs_lane_order;
}

} // namespace stagesim::sim::history
