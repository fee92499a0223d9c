#include "sim/trials/advice/read_batching.hpp"

#include "sim/timing/lowering/analysis/dependences.hpp"

#include <set>

namespace stagesim::sim::advice {
namespace {

using namespace lowering;

/// More values than this in flight cost more in registers than they hide.
constexpr unsigned most_batched_values = 16;

/// Sorts instructions into those that go early and those that stay behind the stores.
class Batcher {
public:
    Batcher(std::span<const Instruction> body, const Aliasing& aliasing) : body_(body), aliasing_(aliasing) {
        for (std::uint32_t position = 0; position < body.size(); ++position) {
            place(position);
        }
        end_batch();
    }

    std::vector<std::uint32_t> order;
    std::optional<LocationId> first_moved;

private:
    void place(std::uint32_t position) {
        const Instruction& instruction = body_[position];
        const bool is_load = is_plain_load(instruction);
        const bool is_store = is_plain_store(instruction);
        const bool is_full = is_load && values_ + instruction.results.size() > most_batched_values;
        if (is_full || !(is_load || is_store || is_speculable(instruction.opcode))) {
            end_batch();
        }
        if (is_store) {
            written_.insert(aliasing_.array(instruction.operands[0]));
        }
        if (is_store || needs_late_value(instruction) || (is_load && may_be_written(instruction))) {
            late_.push_back(position);
            late_values_.insert(instruction.results.begin(), instruction.results.end());
            return;
        }
        order.push_back(position);
        values_ += is_load ? instruction.results.size() : 0;
        if (is_load && !written_.empty() && !first_moved) {
            first_moved = instruction.location;
        }
    }

    bool needs_late_value(const Instruction& instruction) const {
        bool needs = false;
        for_each_use(instruction, [&](const Value& value) { needs = needs || late_values_.contains(value); });
        return needs;
    }

    bool may_be_written(const Instruction& load) const {
        const Array* array = aliasing_.array(load.operands[0]);
        return array == nullptr ? !written_.empty() : written_.contains(array) || written_.contains(nullptr);
    }

    void end_batch() {
        order.insert(order.end(), late_.begin(), late_.end());
        late_.clear();
        late_values_.clear();
        written_.clear();
        values_ = 0;
    }

    std::span<const Instruction> body_;
    const Aliasing& aliasing_;
    std::vector<std::uint32_t> late_;
    std::set<Value> late_values_;
    /// The arrays stored to in this batch. Null stands for an array that is known only at run time.
    std::set<const Array*> written_;
    unsigned values_ = 0;
};

} // namespace

std::optional<isa::LocationId> move_reads_up(isa::Block& block, const lowering::Aliasing& aliasing) {
    const std::span<Instruction> body = body_of(block);
    const Batcher batcher(body, aliasing);
    reorder(body, batcher.order);
    return batcher.first_moved;
}

} // namespace stagesim::sim::advice
