#include "isa/export/instructions.hpp"

#include "isa/export/addresses.hpp"
#include "isa/export/images.hpp"
#include "isa/export/inline_ptx.hpp"
#include "isa/program/evaluate.hpp"
#include "isa/program/listing.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::isa::exporting {
namespace {

struct Spelling {
    Opcode opcode;
    std::string_view opencl;
    std::string_view cuda;
    std::string_view snippet;
};

constexpr Spelling spellings[] = {
#define SPELLING(opcode, opencl, cuda, snippet) {Opcode::opcode, opencl, cuda, snippet},
#include "isa/export/spellings.def"
};

bool is_unsigned_operation(Operation operation) {
    return operation != Operation::minimum_signed && operation != Operation::maximum_signed;
}

/// OpenCL's word for a reduction's operation, and the same as C++ over a and b.
std::pair<std::string_view, std::string_view> combination(Operation operation) {
    const std::string_view name = name_of(operation);
    static constexpr std::pair<std::string_view, std::string_view> forms[] = {
        {"add", "a + b"}, {"min", "b < a ? b : a"}, {"max", "a < b ? b : a"}, {"mul", "a * b"},
        {"and", "a & b"}, {"xor", "a ^ b"},         {"or", "a | b"}};
    const auto* const form = std::ranges::find_if(
        forms, [&](const auto& entry) { return name.find(entry.first) != std::string_view::npos; });
    return form != std::end(forms) ? *form : forms[0];
}

bool combines(Opcode opcode) {
    return info(opcode).name.find("_reduce") != std::string_view::npos ||
           info(opcode).name.find("_scan") != std::string_view::npos;
}

void check_opencl_form(Writer& writer, const Instruction& instruction, std::string_view spelling) {
    const Unit unit = info(instruction.opcode).unit;
    const bool has_mask = unit == Unit::cross_lane || instruction.opcode == Opcode::wavefront_barrier;
    if (has_mask && instruction.operands[0] != Value::i64(-1)) {
        writer.refuse("a mask of lanes");
    }
    const std::string_view operation = combination(instruction.attributes.operation).first;
    if (combines(instruction.opcode) && operation != "add" && operation != "min" && operation != "max") {
        writer.refuse(fmt::format("'{}'", mnemonic(instruction)));
    }
    writer.syntax.needs_opencl_3 |= instruction.opcode == Opcode::enqueued_local_size;
    if (spelling.find("_group_") != std::string_view::npos && !spelling.starts_with("get_group") &&
        !spelling.starts_with("wait_")) {
        writer.syntax.needs_opencl_3 = true;
    }
}

std::vector<Term> read_operands(Writer& writer, const Instruction& instruction) {
    Syntax& syntax = writer.syntax;
    std::vector<Term> operands;
    for (const Value& value : instruction.operands) {
        Term operand = writer.read(value);
        if (value.type == Type::pointer) {
            operand = plain_pointer(syntax, operand);
        } else if (syntax.is_cuda() && value == Value::i64(-1) && operands.empty()) {
            operand.text = "0xffffffff";
        } else if (combines(instruction.opcode)) {
            operand = syntax.with_sign(operand, is_unsigned_operation(instruction.attributes.operation));
        }
        operands.push_back(std::move(operand));
    }
    return operands;
}

std::string shuffle_width(const Syntax& syntax, const std::vector<Term>& operands) {
    constexpr std::size_t width_operand = 3;
    const bool is_whole = operands.size() <= width_operand || operands[width_operand].constant == 0;
    return is_whole ? std::string(syntax.pick("get_max_sub_group_size()", "warpSize"))
                    : operands[width_operand].within(Precedence::unary);
}

void write_spelled(Writer& writer, const Instruction& instruction) {
    Syntax& syntax = writer.syntax;
    const Attributes& attributes = instruction.attributes;
    const auto* const row = std::ranges::find(spellings, instruction.opcode, &Spelling::opcode);
    const std::string_view spelling = row != std::end(spellings) ? syntax.pick(row->opencl, row->cuda) : "";
    if (spelling.empty() || instruction.results.size() > 1) {
        writer.refuse(fmt::format("'{}'", info(instruction.opcode).name));
    }
    if (attributes.is_collective && family_of(instruction.opcode) == Family::named_barrier) {
        writer.refuse("a tile of more than 32 threads");
    }
    if (!syntax.is_cuda()) {
        check_opencl_form(writer, instruction, spelling);
    } else if (!row->snippet.empty()) {
        syntax.need_snippet(row->snippet);
    }

    const std::string flags = instruction.opcode == Opcode::barrier && !syntax.is_cuda()
                                  ? with_image_fence(writer, fence_flags(writer, instruction.operands[0]))
                                  : "";
    const std::vector<Term> operands =
        flags.empty() ? read_operands(writer, instruction) : std::vector<Term>();
    std::vector<std::string> texts;
    texts.reserve(operands.size());
    for (const Term& operand : operands) {
        texts.push_back(operand.within(Precedence::unary));
    }
    const std::string all = fmt::format("{}", fmt::join(texts, ", "));
    texts.resize(3);
    CType type{instruction.results.empty() ? Type::i32 : instruction.results[0].type};
    const bool passes_value_on = info(instruction.opcode).signature.starts_with('T');
    if (passes_value_on) {
        type = operands[info(instruction.opcode).unit == Unit::cross_lane ? 1 : 0].type;
    }
    static constexpr std::array spaces{"Global", "Global", "Constant", "Shared", "Local"};
    const auto [operation, formula] = combination(attributes.operation);
    Term term{fmt::format(
                  fmt::runtime(spelling), texts[0], texts[1], texts[2], fmt::arg("operands", all),
                  fmt::arg("flags", flags), fmt::arg("dimension", attributes.dimension),
                  fmt::arg("axis", "xyz"[attributes.dimension]),
                  fmt::arg("space", spaces[static_cast<unsigned>(attributes.space)]),
                  fmt::arg("bytes", attributes.element_bytes), fmt::arg("bypasses", attributes.bypasses_l1),
                  fmt::arg("lane", "get_sub_group_local_id()"),
                  fmt::arg("width", shuffle_width(syntax, operands)), fmt::arg("operation", operation),
                  fmt::arg("identity", syntax.literal(type, identity(attributes.operation, type.type)).text),
                  fmt::arg("lambda",
                           fmt::format("[]({0} a, {0} b) {{ return {1}; }}", syntax.name_of(type), formula))),
              Precedence::primary, type};
    const bool is_query =
        info(instruction.opcode).unit == Unit::query && instruction.opcode != Opcode::active_mask;
    if (!is_query) {
        return writer.perform(instruction, term);
    }
    // Ids and sizes come as size_t or unsigned. The cast keeps the arithmetic around them from becoming
    // unsigned.
    const bool is_named = !writer.program.registers[instruction.results[0].id()].name.empty();
    if (!is_named) {
        term = {fmt::format("({}){}", syntax.name_of(type), term.text), Precedence::unary, type};
    }
    writer.define(instruction.results[0], term);
}

void write_group_copy(Writer& writer, const Instruction& copy) {
    Syntax& syntax = writer.syntax;
    std::vector<Term> operands = read_operands(writer, copy);
    CType element = operands[0].target.element;
    const std::uint32_t bytes = copy.attributes.element_bytes;
    if (element.bytes() != bytes || !element.opaque.empty()) {
        const std::uint32_t word = std::min(bytes, 4U);
        if (!std::has_single_bit(bytes) || bytes > word * 16) {
            writer.refuse(fmt::format("a group copy of {}-byte elements", bytes));
        }
        element = {std::array{Type::i8, Type::i16, Type::i32}[word / 2], true, bytes / word};
    }
    const std::string ends = fmt::format("{}, {}, {}", pointer_to(syntax, operands[0], element).text,
                                         pointer_to(syntax, operands[1], element).text, operands[2].text);
    const Term& event = operands.back();
    if (syntax.is_cuda()) {
        syntax.need_snippet("groups.cuh");
        writer.statement(fmt::format("group_copy({}, {}, {});", ends, operands[3].text, operands[4].text));
        return writer.assign(copy.results[0], syntax.literal({Type::i64}, 0));
    }
    const bool gathers = operands[0].target.space == Space::local;
    const Term& local_stride = operands[gathers ? 3 : 4];
    const Term& global_stride = operands[gathers ? 4 : 3];
    if (local_stride.constant != 1) {
        writer.refuse("a stride on the local side of a group copy");
    }
    const std::string joined = event.constant ? "0" : event.text;
    writer.perform(copy,
                   {global_stride.constant == 1 ? fmt::format("async_work_group_copy({}, {})", ends, joined)
                                                : fmt::format("async_work_group_strided_copy({}, {}, {})",
                                                              ends, global_stride.text, joined)});
}

void write_wait_events(Writer& writer, const Instruction& wait) {
    const std::vector<Term> events = read_operands(writer, wait);
    if (writer.syntax.is_cuda()) {
        return writer.statement("__syncthreads();");
    }
    for (const Term& event : events) {
        if (!event.constant) {
            writer.statement(fmt::format("wait_group_events(1, &{});", event.text));
        }
    }
}

void write_cluster_address(Writer& writer, const Instruction& mapping) {
    if (!writer.syntax.is_cuda()) {
        writer.refuse("a cluster");
    }
    const Term own = plain_pointer(writer.syntax, writer.read(mapping.operands[0]));
    Term mapped{fmt::format("({})__cluster_map_shared_rank({}, {})", writer.syntax.pointer_to(own.target),
                            own.text, writer.read(mapping.operands[1]).text),
                Precedence::unary, own.type};
    mapped.target = own.target;
    writer.define(mapping.results[0], mapped);
}

void write_print(Writer& writer, const Instruction& instruction) {
    const bool is_trap = instruction.opcode == Opcode::trap;
    const std::string& text = instruction.attributes.text;
    if (!is_trap && text.find("%v") != std::string::npos) {
        writer.refuse("printing a whole vector");
    }
    // The front ends have put constant strings into the format, so a %s that is left takes an address.
    for (std::size_t percent = text.find('%'); !is_trap && percent != std::string::npos;) {
        const std::size_t letter = text.find_first_not_of("-.*0123456789", percent + 1);
        if (letter != std::string::npos && text[letter] == 's') {
            writer.refuse("printing a string that is chosen at run time");
        }
        percent = letter == std::string::npos ? letter : text.find('%', letter + 1);
    }
    std::string arguments = is_trap ? R"("%s\n", )" + string_literal(text) : string_literal(text);
    for (const Term& operand : read_operands(writer, instruction)) {
        arguments +=
            ", " + (operand.type.type == Type::f16 ? writer.syntax.cast(operand, {Type::f32}) : operand).text;
    }
    if (writer.syntax.is_cuda()) {
        writer.syntax.need("#include <stdio.h>\n");
    }
    writer.statement(fmt::format("printf({});", arguments));
    if (is_trap) {
        writer.statement(std::string(writer.syntax.pick("return;", "__trap();")));
    }
}

} // namespace

void write_instruction(Writer& writer, const Instruction& instruction) {
    writer.current = &instruction;
    if (instruction.guard) {
        writer.refuse("a predicated instruction");
    }
    if (instruction.opcode == Opcode::cluster_address) {
        return write_cluster_address(writer, instruction);
    }
    if (needs_inline_ptx(writer, instruction)) {
        return write_inline_ptx(writer, instruction);
    }
    if (is_pure(instruction.opcode)) {
        return writer.define(instruction.results[0], expression_for(writer, instruction));
    }
    switch (instruction.opcode) {
    case Opcode::undefined:
        return writer.assign(instruction.results[0], std::nullopt);
    case Opcode::load:
        return write_load(writer, instruction);
    case Opcode::store:
        return write_store(writer, instruction);
    case Opcode::atomic:
        return write_atomic(writer, instruction);
    case Opcode::fence:
        return writer.statement(fence_text(writer, fence_flags(writer, instruction.operands[0]),
                                           instruction.attributes.order, instruction.attributes.scope));
    case Opcode::wait_ack:
        return writer.statement("/* wait_ack: the card's compiler places its own */");
    case Opcode::group_copy:
        return write_group_copy(writer, instruction);
    case Opcode::wait_events:
        return write_wait_events(writer, instruction);
    case Opcode::image_read:
        return write_image_read(writer, instruction);
    case Opcode::image_write:
        return write_image_write(writer, instruction);
    case Opcode::image_property:
        return write_image_property(writer, instruction);
    case Opcode::print:
    case Opcode::trap:
        return write_print(writer, instruction);
    default:
        return write_spelled(writer, instruction);
    }
}

} // namespace stagesim::isa::exporting
