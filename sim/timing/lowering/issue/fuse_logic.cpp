#include "sim/timing/lowering/issue/block_issue.hpp"

#include <set>

namespace stagesim::sim::lowering {
namespace {

constexpr std::size_t most_inputs = 3;
/// A function of three values may be written with more on the way, so the search goes on this far.
constexpr std::size_t most_searched_operations = 16;

/// The bitwise operations that one instruction does, and the values that it reads.
struct Cone {
    std::set<std::uint32_t> members;
    std::set<Value> inputs;

    void add(std::uint32_t position, const Instruction& instruction) {
        members.insert(position);
        inputs.erase(instruction.results[0]);
        for (const Value& operand : instruction.operands) {
            // All zeros and all ones are a part of the truth table.
            if (!is_constant(operand, 0) && !is_constant(operand, -1)) {
                inputs.insert(operand);
            }
        }
    }

    /// An instruction has room for one constant.
    bool fits() const {
        return inputs.size() <= most_inputs && std::ranges::count_if(inputs, &Value::is_immediate) <= 1;
    }
};

class LogicFuser {
public:
    explicit LogicFuser(BlockIssue& block) : block_(block), cone_of_(block.code.size()) {}

    // From the last instruction to the first, so that every reader of an operation has its cone already.
    void run() {
        for (std::uint32_t position = block_.code.size(); position-- > 0;) {
            if (is_logic(position) && !join_every_reader(position)) {
                grow_from(position);
            }
        }
    }

private:
    bool is_logic(std::uint32_t position) const {
        const Instruction& instruction = block_.code[position];
        return block_.issue[position] == Issue::alone && has_trait(instruction.opcode, Trait::bitwise) &&
               instruction.results[0].type != Type::predicate;
    }

    /// The last operation that feeds the cone and nothing else.
    std::optional<std::uint32_t> next_member(const Cone& cone) const {
        std::optional<std::uint32_t> last;
        for (const Value& input : cone.inputs) {
            const std::optional<std::uint32_t> writer = block_.position_of_writer(input);
            if (writer && is_logic(*writer) && writer > last &&
                std::ranges::all_of(block_.definitions.readers(input), [&](Site site) {
                    return site.block == block_.block && cone.members.contains(site.index);
                })) {
                last = writer;
            }
        }
        return last;
    }

    void grow_from(std::uint32_t root) {
        Cone trial;
        trial.add(root, block_.code[root]);
        Cone best = trial;
        for (auto next = next_member(trial); next && trial.members.size() < most_searched_operations;
             next = next_member(trial)) {
            trial.add(*next, block_.code[*next]);
            if (trial.fits()) {
                best = trial;
            }
        }
        for (const std::uint32_t member : best.members) {
            block_.issue[member] = member == root ? Issue::alone : Issue::folded;
            cone_of_[member] = {cones_.size()};
        }
        cones_.push_back(std::move(best));
    }

    /// Repeats an operation in the cone of each of its readers, if all of them have room.
    bool join_every_reader(std::uint32_t position) {
        const Instruction& instruction = block_.code[position];
        std::set<std::size_t> cones;
        for (const Site reader : block_.definitions.readers(instruction.results[0])) {
            if (reader.block != block_.block || cone_of_[reader.index].empty()) {
                return false;
            }
            cones.insert(cone_of_[reader.index].begin(), cone_of_[reader.index].end());
        }
        const bool have_room = std::ranges::all_of(cones, [&](std::size_t cone) {
            Cone trial = cones_[cone];
            trial.add(position, instruction);
            return trial.fits();
        });
        if (!have_room || cones.empty()) {
            return false;
        }
        for (const std::size_t cone : cones) {
            cones_[cone].add(position, instruction);
        }
        block_.issue[position] = Issue::folded;
        cone_of_[position] = std::move(cones);
        return true;
    }

    BlockIssue& block_;
    std::vector<Cone> cones_;
    /// For each position, the cones that hold its operation.
    std::vector<std::set<std::size_t>> cone_of_;
};

} // namespace

void fuse_logic(BlockIssue& block) {
    LogicFuser(block).run();
}

} // namespace stagesim::sim::lowering
