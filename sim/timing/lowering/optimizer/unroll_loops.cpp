#include "isa/analysis/loops.hpp"
#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"

#include <algorithm>
#include <unordered_map>

namespace stagesim::sim::lowering {
namespace {

/// Whatever the pragmas say, unrolling adds no more instructions than this to a program.
constexpr std::uint64_t most_unrolled_instructions = 100'000;
/// Each round unrolls one level of a loop nest.
constexpr unsigned most_unrolling_rounds = 12;
constexpr std::uint64_t largest_factor = 1024;
/// With `largest_factor`, this keeps the distance that one pass covers within 31 bits.
constexpr std::int64_t largest_step = 1 << 20;
/// A loop may grow this many times as large if unrolling it can put an array into registers, as in nvcc.
constexpr unsigned private_array_bonus = 3;
/// The increment and the comparison, which unrolling removes.
constexpr std::uint64_t counting_instructions = 2;

/// nvcc inlines its library before it unrolls. A function adds about this much, and a long one that much
/// more.
constexpr std::uint64_t short_routine_size = 12;
constexpr std::uint64_t long_routine_size = 60;

bool is_routine(const Instruction& instruction) {
    return info(instruction.opcode).unit == Unit::routine && !instruction.attributes.is_approximate;
}

/// The sine and its kin count as long for their inlined path for large arguments.
bool is_long_routine(const Instruction& instruction) {
    constexpr std::array periodic{Opcode::sin, Opcode::cos, Opcode::tan, Opcode::sinpi, Opcode::cospi};
    return is_routine(instruction) &&
           (has_trait(instruction.opcode, Trait::long_routine) || instruction.results[0].type == Type::f64 ||
            std::ranges::count(periodic, instruction.opcode) != 0);
}

struct Plan {
    enum class Kind : std::uint8_t {
        /// The copies replace the loop.
        full,
        /// The factor divides the trip count, so only the last copy keeps the exit test.
        exact,
        /// The unrolled loop runs while at least `factor` passes remain, and the original loop does the rest.
        with_remainder,
        /// Every copy keeps its exit test.
        tested,
    };

    Kind kind = Kind::full;
    std::uint64_t factor = 1;
    SimpleLoop loop;
    std::vector<BlockId> blocks;
    std::optional<Counter> counter;
    /// A second run of the pass may unroll the new loop further, as ptxas does after nvcc's optimiser.
    bool may_unroll_again = false;
};

/// Full unrolling comes first, since it can make the trip counts of inner loops constant.
enum class Stage : std::uint8_t { full, by_pragma, by_default };

class Planner {
public:
    Planner(const Program& program, const LoweringOptions& options, std::uint64_t& budget)
        : program_(program), options_(options), loops_(program), budget_(budget) {}

    /// Chooses loops to unroll, last loop first, such that none of them contains another.
    std::vector<Plan> plans(Stage stage) {
        std::vector<Plan> chosen;
        for (auto loop = loops_.simple.rbegin(); loop != loops_.simple.rend(); ++loop) {
            const bool contains_chosen = !chosen.empty() && chosen.back().loop.begin < loop->end;
            if (contains_chosen || !loops_.exit(*loop) || program_.blocks[loop->header].unroll == 1) {
                continue;
            }
            Plan plan = plan_for(*loop);
            const std::uint64_t copied = count(plan, [](const Instruction&) { return true; });
            const bool is_chosen = stage == Stage::full ? choose_full(plan) : choose_partial(plan, stage);
            if (is_chosen && plan.factor * copied <= budget_) {
                budget_ -= plan.factor * copied;
                chosen.push_back(std::move(plan));
            }
        }
        return chosen;
    }

private:
    Plan plan_for(const SimpleLoop& loop) const {
        const std::span<const BlockId> blocks = loops_.blocks(loop);
        return {.loop = loop, .blocks = {blocks.begin(), blocks.end()}};
    }

    template <class Predicate>
    std::uint64_t count(const Plan& plan, Predicate predicate) const {
        std::uint64_t total = 0;
        for (const BlockId block : plan.blocks) {
            total += std::ranges::count_if(program_.blocks[block].instructions, predicate);
        }
        return total;
    }

    std::uint64_t body_size(const Plan& plan) const {
        const std::uint64_t size = count(plan, [&](const Instruction& instruction) {
            const Unit unit = info(instruction.opcode).unit;
            const bool will_be_hoisted = is_speculable(instruction.opcode) &&
                                         std::ranges::all_of(instruction.operands, [&](const Value& operand) {
                                             return loops_.is_invariant(plan.loop, operand);
                                         });
            // Once the array is in registers, the addresses of its elements are gone.
            const Value* const pointer = instruction.operands.empty() ? nullptr : instruction.operands.data();
            const Array* const array = pointer == nullptr ? nullptr : array_named_by(program_, *pointer);
            const bool is_private_address = array != nullptr && array->space == Space::private_memory;
            return unit != Unit::move && unit != Unit::control && !will_be_hoisted && !is_private_address &&
                   !instruction.attributes.is_paired;
        });
        const std::uint64_t inlined =
            short_routine_size * count(plan, is_routine) + long_routine_size * count(plan, is_long_routine);
        return std::max(size + inlined, counting_instructions + 1) - counting_instructions;
    }

    /// The instructions that the counted loops inside `outer` will add when they are partly unrolled.
    std::uint64_t growth_of_inner_loops(const SimpleLoop& outer) const {
        std::uint64_t growth = 0;
        auto inner = std::ranges::upper_bound(loops_.simple, outer.begin, {}, &SimpleLoop::begin);
        for (; inner != loops_.simple.end() && inner->begin < outer.end; ++inner) {
            if (inner->is_innermost && loops_.counter(*inner)) {
                growth += options_.runtime_unroll_factor * body_size(plan_for(*inner));
            }
        }
        return growth;
    }

    bool choose_full(Plan& plan) const {
        const std::optional<std::uint64_t> trips = loops_.trip_count(plan.loop);
        if (!trips) {
            return false;
        }
        plan.factor = *trips;
        const std::uint32_t pragma = program_.blocks[plan.loop.header].unroll;
        if (pragma != Block::unroll_unspecified) {
            return pragma >= *trips;
        }
        const unsigned limit =
            options_.full_unroll_size * (indexes_private_array(plan) ? private_array_bonus : 1);
        return *trips * (body_size(plan) + growth_of_inner_loops(plan.loop)) <= limit;
    }

    bool indexes_private_array(const Plan& plan) const {
        return count(plan, [&](const Instruction& instruction) {
                   return is_access(instruction) && instruction.attributes.space == Space::private_memory &&
                          !loops_.is_invariant(plan.loop, instruction.operands[0]);
               }) > 0;
    }

    bool choose_partial(Plan& plan, Stage stage) const {
        const std::uint32_t pragma = program_.blocks[plan.loop.header].unroll;
        const bool has_factor = pragma != Block::unroll_unspecified && pragma != Block::unroll_fully;
        if (has_factor != (stage == Stage::by_pragma)) {
            return false;
        }
        const std::optional<std::uint64_t> trips = loops_.trip_count(plan.loop);
        plan.counter = loops_.counter(plan.loop);
        if (has_factor) {
            plan.factor = std::min<std::uint64_t>(pragma, largest_factor);
        } else if (plan.loop.is_innermost) {
            plan.factor = default_factor(plan, trips);
        }
        if (trips && *trips % plan.factor == 0) {
            plan.kind = Plan::Kind::exact;
        } else if (plan.counter &&
                   count(plan, [](const Instruction& each) { return is_collective(each.opcode); }) == 0) {
            plan.kind = Plan::Kind::with_remainder;
        } else {
            plan.kind = Plan::Kind::tested;
        }
        plan.may_unroll_again = !has_factor && plan.kind == Plan::Kind::with_remainder;
        return plan.factor > 1 && (has_factor || plan.kind != Plan::Kind::tested);
    }

    std::uint64_t default_factor(const Plan& plan, std::optional<std::uint64_t> trips) const {
        const std::uint64_t fitting =
            std::max<std::uint64_t>(options_.partial_unroll_size / body_size(plan), 1);
        const auto at_most = [&](std::uint64_t limit) {
            return std::bit_floor(std::clamp<std::uint64_t>(limit, 1, std::min(fitting, largest_factor)));
        };
        if (trips) {
            for (std::uint64_t factor = at_most(options_.constant_unroll_factor); factor > 2; --factor) {
                if (*trips % factor == 0) {
                    return factor;
                }
            }
        }
        // With a variable step, counting the trips would take a division.
        return plan.counter && plan.counter->step.is_immediate() ? at_most(options_.runtime_unroll_factor)
                                                                 : 1;
    }

    const Program& program_;
    const LoweringOptions& options_;
    const Loops loops_;
    std::uint64_t& budget_;
};

/// Carries out a plan. The copies write the original's registers, and `simplify` renames them afterwards.
class Unroller {
public:
    Unroller(Program& program, const Plan& plan)
        : program_(program), plan_(plan), loop_(plan.loop),
          back_edge_(program.blocks[loop_.latch].successors[0] == loop_.header ? 0 : 1),
          exit_(program.blocks[loop_.latch].successors[1 - back_edge_]) {}

    void run() {
        program_.blocks[loop_.header].unroll = plan_.kind == Plan::Kind::full ? Block::unroll_unspecified : 1;
        const auto [first_header, first_latch] = copy_loop();
        BlockId latch = first_latch;
        for (std::uint64_t copy = 1; copy < plan_.factor; ++copy) {
            const auto [next_header, next_latch] = copy_loop();
            program_.blocks[latch].successors[back_edge_] = next_header;
            if (plan_.kind != Plan::Kind::tested) {
                end_with_jump(program_.blocks[latch], next_header);
            }
            latch = next_latch;
        }
        program_.blocks[latch].successors[back_edge_] = first_header;
        if (plan_.may_unroll_again) {
            program_.blocks[first_header].unroll = Block::unroll_unspecified;
        }
        BlockId start = first_header;
        if (plan_.kind == Plan::Kind::full) {
            end_with_jump(program_.blocks[latch], exit_);
        } else if (plan_.kind == Plan::Kind::with_remainder) {
            start = connect_remainder(first_header, latch);
        }
        retarget(program_.blocks[loop_.entry], loop_.header, start);
    }

private:
    /// Returns the copy's header and latch.
    std::pair<BlockId, BlockId> copy_loop() {
        std::unordered_map<BlockId, BlockId> copies;
        for (const BlockId block : plan_.blocks) {
            copies.emplace(block, program_.blocks.size() + copies.size());
        }
        for (const BlockId block : plan_.blocks) {
            Block copy = program_.blocks[block];
            for (BlockId& successor : copy.successors) {
                successor = copies.contains(successor) ? copies[successor] : successor;
            }
            program_.blocks.push_back(std::move(copy));
        }
        return {copies[loop_.header], copies[loop_.latch]};
    }

    /// The limit below which the counter passes `factor - 1` more exit tests. It saturates instead of
    /// wrapping.
    Value room_limit(Emitter& emitter) const {
        const Counter& counter = *plan_.counter;
        const Type type = counter.bound.type;
        const std::uint64_t lowest = counter.is_signed ? value_mask(type) / 2 + 1 : 0;
        const Value extreme = Value::immediate(type, counter.is_descending ? lowest - 1 : lowest);
        const std::int64_t direction = counter.is_descending ? -1 : 1;
        Value reach =
            emitter.binary(Opcode::multiply, counter.step, static_cast<std::int64_t>(plan_.factor) - 1);
        reach = emitter.binary(Opcode::subtract, reach, counter.is_inclusive ? direction : 0);
        const Value nearest_bound = emitter.binary(Opcode::add, extreme, reach);
        const Value has_room = is_short_of(nearest_bound, counter.bound, emitter);
        const Value step_size = emitter.binary(Opcode::multiply, counter.step, direction);
        const Value is_step_small =
            emitter.compare(Opcode::less_unsigned, emitter.binary(Opcode::subtract, step_size, 1),
                            Value::immediate(type, largest_step));
        return emitter.select(emitter.binary(Opcode::bit_and, has_room, is_step_small),
                              emitter.binary(Opcode::subtract, counter.bound, reach), extreme);
    }

    Value is_short_of(Value value, Value limit, Emitter& emitter) const {
        const Opcode less = plan_.counter->is_signed ? Opcode::less_signed : Opcode::less_unsigned;
        return plan_.counter->is_descending ? emitter.compare(less, limit, value)
                                            : emitter.compare(less, value, limit);
    }

    /// Returns the block that chooses between the unrolled loop and the original one.
    BlockId connect_remainder(BlockId header, BlockId latch) {
        const Instruction test = program_.blocks[latch].instructions.back();
        const BlockId remainder = add_jump_block(program_, loop_.header, test.location);
        const BlockId start = program_.blocks.size();
        const BlockId finish = start + 1;
        program_.blocks.push_back({{}, {header, remainder}});
        program_.blocks.push_back({{test}, {exit_, exit_}});
        program_.blocks[finish].successors[back_edge_] = remainder;

        Emitter before(program_, program_.blocks[start].instructions, test.location);
        const Value limit = room_limit(before);
        before.append({Opcode::branch, {}, {is_short_of(plan_.counter->merge, limit, before)}});

        program_.blocks[latch].instructions.pop_back();
        program_.blocks[latch].successors = {header, finish};
        Emitter after(program_, program_.blocks[latch].instructions, test.location);
        after.append({Opcode::branch, {}, {is_short_of(plan_.counter->merge, limit, after)}});
        return start;
    }

    Program& program_;
    const Plan& plan_;
    const SimpleLoop& loop_;
    /// Which of the latch's successors is the header.
    std::size_t back_edge_;
    BlockId exit_;
};

} // namespace

void unroll_loops(Program& program, const LoweringOptions& options) {
    std::uint64_t budget = most_unrolled_instructions;
    for (const Stage stage : {Stage::full, Stage::by_pragma, Stage::by_default}) {
        const unsigned rounds = stage == Stage::by_default ? 1 : most_unrolling_rounds;
        for (unsigned round = 0; round < rounds; ++round) {
            const std::vector<Plan> plans = Planner(program, options, budget).plans(stage);
            if (plans.empty()) {
                break;
            }
            for (const Plan& plan : plans) {
                Unroller(program, plan).run();
            }
            simplify(program);
        }
    }
}

} // namespace stagesim::sim::lowering
