#include "isa/frontends/ptx/instructions.hpp"

#include <array>

namespace stagesim::isa::ptx {
namespace {

/// What the qualifiers of `ld`, `st`, `atom` and `red` say.
struct Access {
    DataType type;
    unsigned components = 1;
    /// If an order is given, the access is atomic.
    std::optional<Order> order;
    Attributes attributes;
};

Access take_access(Translation& instruction) {
    Access access{.type = instruction.take_type(),
                  .components = instruction.take<unsigned>({{"v2", 2}, {"v4", 4}, {"v8", 8}}).value_or(1),
                  .order = instruction.take_order()};
    if (access.type.type == Type::predicate) {
        instruction.fail("cannot move a predicate to or from memory");
    }
    instruction.skip({"weak", "mmio", "noftz", "ca", "cs", "lu", "wb", "wt", "L1::evict_normal",
                      "L1::evict_unchanged", "L1::evict_first", "L1::evict_last"});
    instruction.skip_cache_hints();
    const bool stays_in_group = instruction.take("shared") || instruction.take("shared::cta");
    access.attributes = {.space = stays_in_group ? Space::local
                                                 : instruction.take_space().value_or(Space::generic),
                         .alignment = access.components * size_of(access.type.type),
                         .order = access.order.value_or(Order::relaxed),
                         .scope = instruction.take_scope().value_or(Scope::device),
                         .is_volatile = instruction.take("volatile"),
                         .bypasses_l1 = instruction.take("cg") || instruction.take("cv") ||
                                        instruction.take("L1::no_allocate"),
                         .stays_in_group = stays_in_group};
    if (instruction.take("nc") || instruction.name() == "ldu") {
        access.attributes.is_read_only = true;
    }
    return access;
}

Value take_base(Translation& instruction, std::size_t position, Access& access) {
    const auto [base, offset] = instruction.split_address(position);
    access.attributes.offset = offset;
    return base;
}

/// A vector atomic is one atomic for each component. `results` and `values` are empty if the operation has
/// none.
void append_atomics(Translation& instruction, Access access, Operation operation, Value base,
                    const std::vector<Value>& results, const std::vector<Value>& values) {
    access.attributes.operation = operation;
    for (unsigned component = 0; component < access.components; ++component) {
        instruction.append(Opcode::atomic, results.empty() ? results : std::vector{results[component]},
                           values.empty() ? std::vector{base} : std::vector{base, values[component]},
                           access.attributes);
        access.attributes.alignment = size_of(access.type.type);
        access.attributes.offset += size_of(access.type.type);
    }
}

/// A kernel's parameter that is no struct is a value, and lies in no memory.
void read_parameter(Translation& instruction, Value parameter, const Access& access) {
    const std::uint64_t start = instruction.operand(1).integer;
    const unsigned bytes = size_of(access.type.type);
    if (start > size_of(parameter.type) || start + access.components * bytes > size_of(parameter.type)) {
        instruction.fail("reads past the end of its parameter");
    }
    std::uint64_t shift = start * bits_of(Type::i8);
    for (const Operand& result : instruction.elements(0, access.components)) {
        Value part = parameter;
        if (shift != 0) {
            part = instruction.convert(part, integer_like(part.type));
            part =
                instruction.compute(Opcode::shift_right_unsigned, {part, Value::immediate(part.type, shift)});
        }
        instruction.write(result, instruction.convert(part, access.type.type), access.type.is_signed);
        shift += bits_of(access.type.type);
    }
}

/// `st.async` and `red.async` count their bytes on an mbarrier, which hands them over.
void signal_if_asynchronous(Translation& instruction, const Access& access) {
    if (instruction.take("async") && instruction.take("mbarrier::complete_tx::bytes")) {
        instruction.append(
            Opcode::mbarrier_complete, {},
            {instruction.address(2), Value::i32(access.components * size_of(access.type.type))},
            {.space = Space::local, .order = Order::release, .scope = Scope::cluster});
    }
}

void load(Translation& instruction) {
    Access access = take_access(instruction);
    if (const std::optional<Value> parameter = instruction.parameter(1)) {
        return read_parameter(instruction, *parameter, access);
    }
    const Value base = take_base(instruction, 1, access);
    const std::vector<Value> results = instruction.results(0, access.components, access.type);
    if (access.order) {
        append_atomics(instruction, access, Operation::load, base, results, {});
    } else {
        instruction.append(Opcode::load, results, {base}, access.attributes);
    }
}

void store(Translation& instruction) {
    Access access = take_access(instruction);
    const Value base = take_base(instruction, 0, access);
    std::vector<Value> operands = instruction.sources(1, access.components, access.type.type);
    if (access.order) {
        append_atomics(instruction, access, Operation::store, base, {}, operands);
    } else {
        operands.insert(operands.begin(), base);
        instruction.append(Opcode::store, {}, operands, access.attributes);
    }
    signal_if_asynchronous(instruction, access);
}

void atomic(Translation& instruction) {
    Access access = take_access(instruction);
    const Value base = take_base(instruction, 1, access);
    const std::vector<Value> values = instruction.sources(2, access.components, access.type.type);
    const std::vector<Value> results = instruction.results(0, access.components, access.type);
    if (access.components == 1 && instruction.take("cas")) {
        access.attributes.operation = Operation::compare_exchange;
        instruction.append(Opcode::atomic, results,
                           {base, instruction.source(3, access.type.type), values.front()},
                           access.attributes);
        return;
    }
    const Operation operation =
        instruction.take("exch") ? Operation::exchange : take_operation(instruction, access.type);
    append_atomics(instruction, access, operation, base, results, values);
}

void reduction(Translation& instruction) {
    Access access = take_access(instruction);
    const Value base = take_base(instruction, 0, access);
    const std::vector<Value> values = instruction.sources(1, access.components, access.type.type);
    append_atomics(instruction, access, take_operation(instruction, access.type), base, {}, values);
    signal_if_asynchronous(instruction, access);
}

void prefetch(Translation& instruction) {
    instruction.skip({"L1", "L2"});
    instruction.skip_cache_hints();
    const Space space = instruction.take_space().value_or(Space::generic);
    const Value address = instruction.address(0);
    if (!instruction.take("tensormap")) {
        instruction.append(Opcode::prefetch, {}, {address, Value::i64(1)}, {.space = space});
    }
}

/// A cache policy is only a hint, so it becomes a constant that nothing reads.
void create_policy(Translation& instruction) {
    instruction.skip({"fractional", "range", "cvt", "global", "L2", "L2::evict_unchanged", "b64"});
    // A policy names a primary and a secondary priority.
    instruction.skip_cache_hints();
    instruction.skip_cache_hints();
    instruction.write(instruction.operand(0), Value::i64(0));
    instruction.operand(instruction.operand_count() - 1);
}

} // namespace

Operation take_operation(Translation& instruction, DataType type) {
    using enum Operation;
    auto operation =
        instruction.take<Operation>({{"add", type.choose(add, add, float_add)},
                                     {"min", type.choose(minimum_signed, minimum_unsigned, float_minimum)},
                                     {"max", type.choose(maximum_signed, maximum_unsigned, float_maximum)}});
    if (!operation && !is_float(type.type)) {
        operation = instruction.take<Operation>({{"and", bit_and},
                                                 {"or", bit_or},
                                                 {"xor", bit_xor},
                                                 {"inc", increment_wrap},
                                                 {"dec", decrement_wrap}});
    }
    return instruction.require(operation, "an operation");
}

RuleTable memory_rules() {
    static constexpr auto rules = std::to_array<Rule>({
        {"ld", load},
        {"ldu", load},
        {"st", store},
        {"atom", atomic},
        {"red", reduction},
        {"prefetch", prefetch},
        {"prefetchu", prefetch},
        {"createpolicy", create_policy},
    });
    return rules;
}

} // namespace stagesim::isa::ptx
