#include "isa/frontends/ptx/instructions.hpp"

#include <array>

namespace stagesim::isa::ptx {
namespace {

/// The thread count of a barrier that the whole block meets at.
constexpr Value whole_block = Value::i32(0);

/// Whether this is the barrier of `__syncthreads`, where all threads must meet at the same instruction.
bool is_block_barrier(Value name, Value threads, bool is_aligned) {
    return is_aligned && name == Value::i32(0) && threads == whole_block;
}

void reduce_at_barrier(Translation& instruction, bool is_aligned) {
    const bool has_thread_count = instruction.operand_count() > 3;
    const Value name = instruction.source(1, Type::i32);
    const Value threads = has_thread_count ? instruction.source(2, Type::i32) : whole_block;
    Value counted = instruction.source(has_thread_count ? 3 : 2, Type::predicate);
    // All predicates are true if none is false.
    const bool asks_for_all = instruction.take("and");
    if (asks_for_all) {
        counted = instruction.negation(counted);
    }
    Value answer = is_block_barrier(name, threads, is_aligned)
                       ? instruction.emit(Opcode::barrier_count, Type::i32, {counted})
                       : instruction.emit(Opcode::named_barrier_sync, Type::i32, {name, threads, counted},
                                          {.is_aligned = is_aligned});
    if (asks_for_all || instruction.take("or")) {
        answer = instruction.compare(asks_for_all ? Opcode::equal : Opcode::not_equal, answer, Value::i32(0));
    } else if (!instruction.take("popc")) {
        instruction.fail("needs .popc, .and or .or");
    }
    instruction.take_type();
    instruction.write(instruction.operand(0), answer);
}

void barrier(Translation& instruction) {
    instruction.skip({"cta"});
    const bool is_aligned = instruction.take("aligned") || instruction.name() == "bar";
    if (instruction.take("cluster")) {
        const Opcode opcode = instruction.require(
            instruction.take<Opcode>({{"arrive", Opcode::cluster_arrive}, {"wait", Opcode::cluster_wait}}),
            "an operation");
        const Order usual = opcode == Opcode::cluster_arrive ? Order::release : Order::acquire;
        instruction.append(opcode, {}, {},
                           {.order = instruction.take_order().value_or(usual),
                            .scope = Scope::cluster,
                            .is_aligned = is_aligned});
    } else if (instruction.take("warp") && instruction.take("sync")) {
        instruction.append(Opcode::wavefront_barrier, {}, {instruction.lane_mask(0)});
    } else if (instruction.take("arrive")) {
        instruction.append(Opcode::named_barrier_arrive, {},
                           {instruction.source(0, Type::i32), instruction.source(1, Type::i32)},
                           {.is_aligned = is_aligned});
    } else if (instruction.take("red")) {
        reduce_at_barrier(instruction, is_aligned);
    } else if (instruction.take("sync")) {
        const Value name = instruction.source(0, Type::i32);
        const Value threads =
            instruction.operand_count() > 1 ? instruction.source(1, Type::i32) : whole_block;
        if (is_block_barrier(name, threads, is_aligned)) {
            instruction.append(Opcode::barrier, {}, {Value::i32(all_fences)});
        } else {
            instruction.append(Opcode::named_barrier_sync, {}, {name, threads}, {.is_aligned = is_aligned});
        }
    } else {
        instruction.fail("needs .sync, .arrive or .red");
    }
}

void fence(Translation& instruction) {
    const Order usual =
        instruction.name() == "membar" ? Order::sequentially_consistent : Order::acquire_release;
    const Order order = instruction.take_order().value_or(usual);
    const std::optional<Scope> scope = instruction.take_scope();
    const bool is_restricted = instruction.take("mbarrier_init") ||
                               instruction.take("sync_restrict::shared::cta") ||
                               instruction.take("sync_restrict::shared::cluster");
    if (instruction.take("proxy")) {
        if (instruction.take("async") || instruction.take("async::generic")) {
            const Space space = instruction.take_space().value_or(Space::generic);
            instruction.append(Opcode::fence_proxy_async, {}, {}, {.space = space});
        } else if (instruction.take("tensormap::generic")) {
            // A copy reads its map afresh, so there is no cache to clear.
            for (std::size_t position = 0; position < instruction.operand_count(); ++position) {
                instruction.operand(position);
            }
        } else if (!instruction.take("alias")) { // An alias fence is a no-op: nothing has two addresses.
            instruction.fail("is not supported");
        }
    } else {
        instruction.append(Opcode::fence, {}, {Value::i32(is_restricted ? local_fence : all_fences)},
                           {.order = order, .scope = instruction.require(scope, "a scope")});
    }
}

/// Does nothing, since `nanosleep` is allowed to sleep for no time at all.
void sleep(Translation& instruction) {
    instruction.skip({"u32"});
    instruction.source(0, Type::i32);
}

/// Launches run one after the other, so there is none to wait for or to let start.
void control_dependent_grids(Translation& instruction) {
    if (!instruction.take("wait") && !instruction.take("launch_dependents")) {
        instruction.fail("needs .wait or .launch_dependents");
    }
}

void set_registers(Translation& instruction) {
    constexpr std::uint64_t fewest = 24;
    constexpr std::uint64_t most = 256;
    constexpr std::uint64_t step = 8;
    instruction.skip({"sync", "aligned", "u32"});
    const bool grows =
        instruction.require(instruction.take<bool>({{"inc", true}, {"dec", false}}), "an action");
    const Value count = instruction.source(0, Type::i32);
    if (!count.is_immediate() || count.bits < fewest || count.bits > most || count.bits % step != 0) {
        instruction.fail("needs a constant multiple of 8 from 24 to 256");
    }
    instruction.append(Opcode::set_registers, {}, {count, Value::predicate(grows)});
}

void exit(Translation& instruction) {
    instruction.append(Opcode::exit, {}, {});
}

void trap(Translation& instruction) {
    instruction.append(Opcode::trap, {}, {}, {.text = "trap"});
}

} // namespace

RuleTable synchronization_rules() {
    static constexpr auto rules = std::to_array<Rule>({
        {"bar", barrier, Guarding::by_branch},
        {"barrier", barrier, Guarding::by_branch},
        {"fence", fence},
        {"membar", fence},
        {"nanosleep", sleep},
        {"griddepcontrol", control_dependent_grids},
        {"setmaxnreg", set_registers},
        {"exit", exit, Guarding::by_branch},
        {"trap", trap, Guarding::by_branch},
    });
    return rules;
}

} // namespace stagesim::isa::ptx
