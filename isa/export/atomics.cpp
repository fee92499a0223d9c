#include "isa/export/addresses.hpp"
#include "isa/export/instructions.hpp"

#include <algorithm>
#include <fmt/format.h>

// An atomic with an order becomes a relaxed one between fences, which both languages have in every version.
namespace stagesim::isa::exporting {
namespace {

struct AtomicNames {
    Operation operation;
    std::string_view opencl;
    std::string_view cuda;
};

constexpr AtomicNames atomic_names[] = {
    {Operation::add, "add", "Add"},
    {Operation::subtract, "sub", "Sub"},
    {Operation::minimum_signed, "min", "Min"},
    {Operation::minimum_unsigned, "min", "Min"},
    {Operation::maximum_signed, "max", "Max"},
    {Operation::maximum_unsigned, "max", "Max"},
    {Operation::bit_and, "and", "And"},
    {Operation::bit_or, "or", "Or"},
    {Operation::bit_xor, "xor", "Xor"},
    {Operation::float_add, "add_float", "Add"},
    {Operation::increment_wrap, "", "Inc"},
    {Operation::decrement_wrap, "", "Dec"},
    {Operation::exchange, "xchg", "Exch"},
    {Operation::compare_exchange, "cmpxchg", "CAS"},
    {Operation::load, "or", "Or"},
    {Operation::store, "xchg", "Exch"},
};

std::string atomic_function(Writer& writer, const Instruction& atomic, Space space) {
    Syntax& syntax = writer.syntax;
    const Operation operation = atomic.attributes.operation;
    const Type type = component_type(atomic);
    const auto* const names = std::ranges::find(atomic_names, operation, &AtomicNames::operation);
    const std::string_view name =
        names != std::end(atomic_names) ? syntax.pick(names->opencl, names->cuda) : "";
    const bool exchanges = operation == Operation::exchange || operation == Operation::store;
    const bool adds_floats = operation == Operation::float_add && (type == Type::f32 || syntax.is_cuda());
    const bool suits_type =
        type == Type::i32 || type == Type::i64 || adds_floats || (type == Type::f32 && exchanges);
    const bool suits_space = syntax.is_cuda() || space == Space::global || space == Space::local;
    if (name.empty() || !suits_type || !suits_space) {
        writer.refuse(fmt::format("an atomic '{}' of {} in {} memory", name_of(operation), name_of(type),
                                  name_of(space)));
    }
    if (syntax.is_cuda()) {
        const Scope scope = atomic.attributes.scope;
        const bool is_past_work_group = scope == Scope::device || scope == Scope::cluster;
        return fmt::format("atomic{}{}", name, is_past_work_group ? "" : "_block");
    }
    if (adds_floats) {
        syntax.need_snippet("atomic_add_float.cl");
        return fmt::format("atomic_add_{}_float", name_of(space));
    }
    if (type == Type::i64) {
        syntax.need("#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                    "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n");
    }
    return fmt::format("{}_{}", type == Type::i64 ? "atom" : "atomic", name);
}

bool is_unsigned_atomic(const Writer& writer, const Instruction& atomic, const Term& pointer) {
    switch (atomic.attributes.operation) {
    case Operation::minimum_signed:
    case Operation::maximum_signed:
        return false;
    case Operation::minimum_unsigned:
    case Operation::maximum_unsigned:
    case Operation::increment_wrap:
    case Operation::decrement_wrap:
        return true;
    default:
        return is_integer(component_type(atomic)) &&
               (pointer.target.element.is_unsigned ||
                (writer.syntax.is_cuda() && component_type(atomic) == Type::i64));
    }
}

} // namespace

std::string fence_flags(Writer& writer, const Value& flags) {
    static constexpr std::array names{"0", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                                      "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"};
    return flags.is_immediate() ? names[flags.bits & all_fences] : writer.read(flags).text;
}

std::string fence_text(Writer& writer, std::string_view flags, Order order, Scope scope) {
    if (writer.syntax.is_cuda()) {
        if (scope == Scope::cluster) {
            return "__threadfence_cluster();";
        }
        return scope == Scope::device ? "__threadfence();" : "__threadfence_block();";
    }
    if (scope != Scope::device && order != Order::sequentially_consistent) {
        return fmt::format("mem_fence({});", flags);
    }
    static constexpr std::array orders{"relaxed", "acquire", "release", "acq_rel", "seq_cst"};
    writer.syntax.needs_opencl_3 = true;
    return fmt::format("atomic_work_item_fence({}, memory_order_{}, memory_scope_{});", flags,
                       orders[static_cast<unsigned>(order)],
                       scope == Scope::device ? "device" : "work_group");
}

void write_atomic(Writer& writer, const Instruction& atomic) {
    Syntax& syntax = writer.syntax;
    const Attributes& attributes = atomic.attributes;
    const Term address = moved_by_bytes(syntax, writer.read(atomic.operands[0]), attributes.offset);
    std::string function = atomic_function(writer, atomic, address.target.space);
    const CType type{component_type(atomic), is_unsigned_atomic(writer, atomic, address)};
    std::string values = atomic.operands.size() == 1 ? ", " + syntax.literal(type, 0).text : "";
    // The expected value is the last operand, and the first argument.
    for (std::size_t index = atomic.operands.size() - 1; index > 0; --index) {
        const Term value = writer.read_as(atomic.operands[index], type.is_unsigned);
        const bool lacks_subtraction = function.starts_with("atomicSub") && type.type == Type::i64;
        values += lacks_subtraction ? ", -" + value.within(Precedence::primary) : ", " + value.text;
        if (lacks_subtraction) {
            function.replace(0, std::string_view("atomicSub").size(), "atomicAdd");
        }
    }
    const std::string flags = fence_flags(writer, Value::i32(all_fences));
    if (releases(attributes.order)) {
        writer.statement(fence_text(writer, flags, Order::release, attributes.scope));
    }
    const Term pointer = pointer_as(syntax, address, {type, address.target.space});
    writer.perform(atomic,
                   {fmt::format("{}({}{})", function, pointer.text, values), Precedence::primary, type});
    if (acquires(attributes.order)) {
        writer.statement(fence_text(writer, flags, Order::acquire, attributes.scope));
    }
}

} // namespace stagesim::isa::exporting
