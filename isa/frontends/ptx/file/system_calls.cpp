#include "isa/frontends/ptx/file/system_calls.hpp"

#include "isa/frontends/ptx/emitter.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <ranges>

namespace stagesim::isa::ptx {
namespace {

/// The last instruction so far that fits; null if there is none.
template <class Test>
const Instruction* last_instruction(const Program& program, Test fits) {
    for (const Block& block : program.blocks | std::views::reverse) {
        const auto found = std::find_if(block.instructions.rbegin(), block.instructions.rend(), fits);
        if (found != block.instructions.rend()) {
            return &*found;
        }
    }
    return nullptr;
}

/// The constant string whose address was stored in a call's parameter.
std::optional<std::string> string_in(const Program& program, Value parameter) {
    constexpr unsigned most_casts = 16;
    const Instruction* step = last_instruction(program, [&](const Instruction& each) {
        return each.opcode == Opcode::store && each.operands[0] == parameter;
    });
    for (unsigned casts = 0;
         step != nullptr && step->operands.size() == (casts == 0 ? 2 : 1) && casts < most_casts; ++casts) {
        const Value address = step->operands.back();
        if (const Array* const array = array_named_by(program, address);
            array != nullptr && is_in_device_memory(*array)) {
            const std::string bytes(reinterpret_cast<const char*>(array->initial.data()),
                                    array->initial.size());
            return bytes.substr(0, bytes.find('\0'));
        }
        step = last_instruction(
            program, [&](const Instruction& each) { return each.results == std::vector{address}; });
    }
    return std::nullopt;
}

/// The types of the values that a format takes, as C passes them.
std::vector<Type> types_printed(std::string_view format) {
    std::vector<Type> types;
    for (std::size_t start = format.find('%'); start != std::string_view::npos; start = format.find('%')) {
        const std::size_t end = format.find_first_of("%diouxXfFeEgGaAcsp", start + 1);
        if (end == std::string_view::npos) {
            throw Error("printf's format ends inside a conversion; write %% for a percent sign");
        }
        const std::string_view conversion = format.substr(start, end - start);
        types.insert(types.end(), std::ranges::count(conversion, '*'), Type::i32);
        if (format[end] == 's' || format[end] == 'p') {
            types.push_back(Type::pointer);
        } else if (std::string_view("fFeEgGaA").find(format[end]) != std::string_view::npos) {
            types.push_back(Type::f64);
        } else if (format[end] != '%') {
            types.push_back(conversion.find_first_of("lzjt") != std::string_view::npos ? Type::i64
                                                                                       : Type::i32);
        }
        format.remove_prefix(end + 1);
    }
    return types;
}

Value load_private(Emitter& emitter, Type type, Value address, std::int64_t offset) {
    return emitter.emit(Opcode::load, type, {emitter.convert(address, Type::pointer)},
                        {.space = Space::generic, .alignment = size_of(type), .offset = offset});
}

void print(Builder& builder, const std::vector<Binding>& results, const std::vector<Binding>& arguments) {
    const std::optional<std::string> format =
        arguments.size() == 2 ? string_in(builder.program(), arguments[0].value) : std::nullopt;
    if (!format) {
        throw Error("printf's format must be a string literal");
    }
    Emitter emitter(builder);
    const Value packed = load_private(emitter, Type::i64, arguments[1].value, 0);
    std::vector<Value> values;
    std::int64_t offset = 0;
    for (const Type type : types_printed(*format)) {
        const std::int64_t bytes = size_of(type);
        offset = (offset + bytes - 1) / bytes * bytes;
        values.push_back(load_private(emitter, type, packed, offset));
        offset += bytes;
    }
    emitter.append(Opcode::print, {}, values, {.text = *format});
    for (const Binding& result : results) {
        emitter.append(Opcode::store, {}, {emitter.convert(result.value, Type::pointer), Value::i32(0)},
                       {.space = Space::generic, .alignment = size_of(Type::i32)});
    }
}

} // namespace

bool translate_system_call(Builder& builder, const std::string& function, const std::vector<Binding>& results,
                           const std::vector<Binding>& arguments) {
    if (function == "vprintf") {
        print(builder, results, arguments);
        return true;
    }
    if (function == "__assertfail" && !arguments.empty()) {
        builder.effect(Opcode::trap, {},
                       {.text = string_in(builder.program(), arguments[0].value).value_or("an assertion")});
        return true;
    }
    return false;
}

} // namespace stagesim::isa::ptx
