#include "sim/timing/lowering/analysis/dependences.hpp"
#include "sim/timing/lowering/registers/registers.hpp"
#include "sim/timing/lowering/target/passes.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace stagesim::sim::lowering {
namespace {

// A compiler's rough idea of time, in issue slots. Only the order of instructions depends on it.
constexpr int far_latency = 400;
constexpr int near_latency = 28;
constexpr int special_latency = 18;
constexpr int arithmetic_latency = 4;
constexpr int access_slots = 3;

/// Nothing moves up past more barriers than this, or past any marker.
constexpr unsigned most_passed_fences = 1;
/// How many earlier accesses are searched for the one that an access follows.
constexpr std::size_t most_compared_accesses = 16;
/// A kernel this close to its budget gets the next larger one, if that makes its loops this many times as
/// fast.
constexpr unsigned room_for_loads = 5;
constexpr double worthwhile_gain = 1.5;

int assumed_latency(const Instruction& instruction, const LoweringOptions& options) {
    switch (info(instruction.opcode).unit) {
    case Unit::memory:
        if (is_constant_operand(instruction)) {
            return 0;
        }
        return is_off_chip(instruction.attributes.space, options) ? far_latency : near_latency;
    case Unit::matrix:
        return instruction.opcode == Opcode::matrix_spread || instruction.opcode == Opcode::matrix_gather
                   ? 0
                   : special_latency;
    case Unit::cross_lane:
    case Unit::routine:
    case Unit::divide:
        return near_latency;
    case Unit::special:
    case Unit::convert:
    case Unit::query:
        return special_latency;
    case Unit::move:
        return 0;
    default:
        return arithmetic_latency;
    }
}

unsigned fence_weight(const Instruction& instruction) {
    if (instruction.opcode == Opcode::marker) {
        return most_passed_fences + 1;
    }
    return orders_memory(instruction) && instruction.opcode != Opcode::copy_async ? 1 : 0;
}

/// List scheduling by critical path. An instruction moves up only if its results fit the register budget at
/// every place that it passes.
class BlockScheduler {
public:
    BlockScheduler(std::span<const Instruction> body, std::uint32_t start, const Aliasing& aliasing,
                   const RegisterPressure& pressure, const LoweringOptions& options,
                   std::vector<int>& readers_left)
        : body_(body), start_(start), pressure_(pressure), readers_left_(readers_left), nodes_(body.size()) {
        const std::vector<std::vector<Dependence>> dependences = find_dependences(body, aliasing);
        for (std::uint32_t position = 0; position < body.size(); ++position) {
            Node& node = nodes_[position];
            node.latency = assumed_latency(body[position], options);
            node.live_after = pressure.live_after[start + position];
            node.fences = fence_weight(body[position]);
            node.is_fixed = node.fences > 0 && info(body[position].opcode).unit != Unit::barrier;
            for (const Dependence& dependence : dependences[position]) {
                add_edge(dependence, position);
            }
            for_each_register(position, [&](RegisterId id) { ++readers_left_[id]; });
        }
        keep_barriers_behind_local_loads();
        measure_heights();
        keep_accesses_in_order();
    }

    std::vector<std::uint32_t> order(int budget) {
        std::vector<std::uint32_t> positions;
        while (front_ < nodes_.size()) {
            positions.push_back(choose(budget));
            place(positions.back());
        }
        return positions;
    }
    /// After `order`: how long the block takes.
    std::int64_t cycles() const { return now_; }

private:
    struct Node {
        std::vector<Dependence> followers;
        std::size_t blockers = 0;
        int latency = 0;
        /// The longest path from here to the end of the block.
        std::int64_t height = 0;
        /// The longest path from the start of the block to here.
        std::int64_t depth = 0;
        std::int64_t ready_time = 0;
        /// The registers live after this instruction, if the remaining instructions follow in source order.
        int live_after = 0;
        /// How much passing this instruction counts toward `most_passed_fences`.
        unsigned fences = 0;
        /// The instruction never moves up.
        bool is_fixed = false;
        bool is_placed = false;
    };

    void add_edge(const Dependence& dependence, std::uint32_t position) {
        Node& earlier = nodes_[dependence.on];
        Node& node = nodes_[position];
        earlier.followers.push_back({position, dependence.is_data});
        ++node.blockers;
        node.depth = std::max(node.depth, earlier.depth + (dependence.is_data ? earlier.latency : 0));
    }

    /// A barrier may move up past arithmetic, but not past the first use of a local load: the barrier would
    /// then be charged with the wait for that load.
    void keep_barriers_behind_local_loads() {
        std::vector<std::uint32_t> first_uses;
        for (std::uint32_t position = 0; position < body_.size(); ++position) {
            const Instruction& instruction = body_[position];
            if (instruction.opcode == Opcode::load && instruction.attributes.space == Space::local) {
                const std::vector<Dependence>& followers = nodes_[position].followers;
                if (const auto use = std::ranges::find(followers, true, &Dependence::is_data);
                    use != followers.end()) {
                    first_uses.push_back(use->on);
                }
            } else if (info(instruction.opcode).unit == Unit::barrier) {
                for (const std::uint32_t use : std::exchange(first_uses, {})) {
                    if (use < position) {
                        add_edge({use, false}, position);
                    }
                }
            }
        }
    }

    /// Of the components of a vector that is stored, ptxas computes the last one first.
    int component_of_store(std::uint32_t position, std::uint32_t reader) const {
        const std::vector<Value>& operands = body_[reader].operands;
        if (body_[reader].opcode != Opcode::store || info(body_[position].opcode).unit != Unit::floating) {
            return 0;
        }
        return static_cast<int>(std::ranges::find(operands, body_[position].results[0]) - operands.begin()) -
               1;
    }

    void measure_heights() {
        for (std::uint32_t position = body_.size(); position-- > 0;) {
            Node& node = nodes_[position];
            node.height = body_[position].results.empty() ? 0 : node.latency;
            for (const Dependence& follower : node.followers) {
                const int distance =
                    follower.is_data ? node.latency + component_of_store(position, follower.on) : 1;
                node.height = std::max(node.height, nodes_[follower.on].height + distance);
            }
        }
    }

    /// An access overtakes another of its kind only where that saves the wait for a further load.
    void keep_accesses_in_order() {
        std::map<std::pair<Opcode, Space>, std::vector<std::uint32_t>> kinds;
        for (std::uint32_t position = 0; position < body_.size(); ++position) {
            const Instruction& access = body_[position];
            if (!is_access(access) || is_constant_operand(access)) {
                continue;
            }
            const Node& node = nodes_[position];
            const auto stays_ahead = [&](std::uint32_t earlier) {
                const int gain = node.latency * 3 / 4;
                return access.opcode != Opcode::load || (nodes_[earlier].depth < node.depth + gain &&
                                                         node.height < nodes_[earlier].height + gain);
            };
            std::vector<std::uint32_t>& kind = kinds[{access.opcode, access.attributes.space}];
            const auto last = kind.rbegin() + std::min(kind.size(), most_compared_accesses);
            if (const auto leader = std::find_if(kind.rbegin(), last, stays_ahead); leader != last) {
                add_edge({*leader, false}, position);
            }
            kind.push_back(position);
        }
    }

    template <class Visitor>
    void for_each_register(std::uint32_t position, Visitor visit) const {
        for_each_use(body_[position], [&](const Value& operand) {
            if (operand.is_register()) {
                visit(operand.id());
            }
        });
    }

    bool dies_in_body(RegisterId id) const { return pressure_.end[id] < start_ + body_.size(); }

    int result_words(std::uint32_t position) const {
        int words = 0;
        for (const Value& result : body_[position].results) {
            words += pressure_.words[result.id()];
        }
        return words;
    }

    int growth(std::uint32_t position) const {
        int words = result_words(position);
        for_each_register(position, [&](RegisterId id) {
            words -= readers_left_[id] == 1 && dies_in_body(id) ? pressure_.words[id] : 0;
        });
        return words;
    }

    std::uint32_t choose(int budget) const {
        const auto rank = [&](const Node& node) {
            return std::pair(std::max(node.ready_time, now_), -node.height);
        };
        std::uint32_t best = front_;
        int most_live = nodes_[front_].live_after + std::max(-growth(front_), 0);
        unsigned fences = nodes_[front_].fences;
        const std::size_t end = std::min(nodes_.size(), front_ + reordering_window);
        for (std::uint32_t position = front_ + 1; position < end && fences <= most_passed_fences;
             ++position) {
            const Node& node = nodes_[position];
            if (node.is_placed) {
                continue;
            }
            fences += node.fences;
            if (node.blockers == 0 && !node.is_fixed && rank(node) < rank(nodes_[best]) &&
                growth(position) <= std::max(budget - most_live, 0)) {
                best = position;
            }
            most_live = std::max(most_live, node.live_after);
        }
        return best;
    }

    void change_pressure(std::uint32_t end, int words) {
        for (std::uint32_t position = front_; position < end; ++position) {
            nodes_[position].live_after += words;
        }
    }

    void place(std::uint32_t position) {
        Node& node = nodes_[position];
        node.is_placed = true;
        now_ = std::max(now_, node.ready_time);
        for (const Dependence& follower : node.followers) {
            Node& later = nodes_[follower.on];
            --later.blockers;
            later.ready_time = std::max(later.ready_time, now_ + (follower.is_data ? node.latency : 0));
        }
        now_ += is_access(body_[position]) ? access_slots : 1;
        change_pressure(position, result_words(position));
        for_each_register(position, [&](RegisterId id) {
            if (--readers_left_[id] == 0 && dies_in_body(id) && pressure_.words[id] > 0) {
                change_pressure(pressure_.end[id] - start_, -pressure_.words[id]);
            }
        });
        while (front_ < nodes_.size() && nodes_[front_].is_placed) {
            ++front_;
        }
    }

    std::span<const Instruction> body_;
    /// The body's position in the listing.
    std::uint32_t start_;
    const RegisterPressure& pressure_;
    std::vector<int>& readers_left_;
    std::vector<Node> nodes_;
    /// The first instruction in source order that has not been scheduled yet.
    std::uint32_t front_ = 0;
    std::int64_t now_ = 0;
};

/// The order of each block, within one budget of registers.
struct Schedule {
    std::vector<std::vector<std::uint32_t>> orders;
    /// What one pass of every loop takes, by the assumed latencies.
    std::int64_t loop_cycles = 0;
};

Schedule schedule_within(int budget, Program& program, const Aliasing& aliasing,
                         const RegisterPressure& pressure, const LoweringOptions& options) {
    const ControlFlow flow(program);
    std::vector<int> readers_left(program.registers.size());
    Schedule result;
    for (BlockId id = 0; id < program.blocks.size(); ++id) {
        const std::span<Instruction> body = body_of(program.blocks[id]);
        const std::uint32_t start =
            pressure.block_start[id] + (body.data() - program.blocks[id].instructions.data());
        BlockScheduler scheduler(body, start, aliasing, pressure, options, readers_left);
        result.orders.push_back(scheduler.order(budget));
        result.loop_cycles += flow.innermost_loop[id] ? scheduler.cycles() : 0;
    }
    return result;
}

} // namespace

void schedule(Program& program, const LoweringOptions& options) {
    const Aliasing aliasing(program, options, Aliasing::View::back_end);
    delay_definitions(program, aliasing, options);
    const RegisterPressure pressure(program, aliasing, options);
    const auto budget_with = [&](unsigned further) {
        const unsigned needed = pressure.peak + options.reserved_registers + further;
        return static_cast<int>(register_budget(needed, program, options) - options.reserved_registers);
    };
    Schedule chosen = schedule_within(budget_with(0), program, aliasing, pressure, options);
    if (const int larger = budget_with(room_for_loads); larger > budget_with(0)) {
        Schedule roomy = schedule_within(larger, program, aliasing, pressure, options);
        if (static_cast<double>(chosen.loop_cycles) >
            worthwhile_gain * static_cast<double>(roomy.loop_cycles)) {
            chosen = std::move(roomy);
        }
    }
    for (BlockId id = 0; id < program.blocks.size(); ++id) {
        reorder(body_of(program.blocks[id]), chosen.orders[id]);
    }
}

} // namespace stagesim::sim::lowering
