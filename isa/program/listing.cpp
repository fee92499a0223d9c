#include "isa/program/listing.hpp"

#include "isa/program/evaluate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::isa {
namespace {

std::string constant_text(const Program& program, const Value& value) {
    switch (value.type) {
    case Type::predicate:
        return value.bits != 0 ? "true" : "false";
    case Type::f32:
        return fmt::format("{:#}", static_cast<float>(float_value(value.type, value.bits)));
    case Type::f16:
    case Type::f64:
        return fmt::format("{:#}", float_value(value.type, value.bits));
    case Type::pointer:
        if (array_of(value.bits) >= program.arrays.size()) {
            return fmt::format("{:#x}", value.bits);
        }
        if (const std::int64_t offset = offset_of(value.bits); offset != 0) {
            return fmt::format("&{}{:+}", program.arrays[array_of(value.bits)].name, offset);
        }
        return "&" + program.arrays[array_of(value.bits)].name;
    default:
        return std::to_string(sign_extend(value.bits, value.type));
    }
}

std::string value_text(const Program& program, const Value& value) {
    if (value.is_immediate()) {
        return constant_text(program, value);
    }
    if (!value.is_register()) {
        return program.parameters[value.bits].name;
    }
    const std::string& name = program.registers[value.bits].name;
    return fmt::format("%{}{}{}", name, name.empty() ? "" : ".", value.bits);
}

std::vector<std::string> value_texts(const Program& program, const std::vector<Value>& values) {
    // The sums of a large product would fill the page.
    constexpr std::size_t most_listed = 18;
    constexpr std::size_t first_listed = 3;
    std::vector<std::string> texts;
    texts.reserve(values.size());
    for (const Value& value : values) {
        texts.push_back(value_text(program, value));
    }
    if (texts.size() > most_listed) {
        texts[first_listed] = fmt::format("and {} more", texts.size() - first_listed);
        texts.resize(first_listed + 1);
    }
    return texts;
}

std::string type_suffix(const Instruction& instruction) {
    const OpcodeInfo& opcode = info(instruction.opcode);
    if (moves_core_rows(instruction)) {
        return fmt::format(".x{}", instruction.attributes.matrix_lanes / core_rows);
    }
    if (const MatrixProduct& product = instruction.attributes.product; product.m != 0) {
        return fmt::format(".m{}n{}k{}.{}", product.m, product.n, product.k, info(product.a).name);
    }
    if (is_access(instruction)) {
        const unsigned components = component_count(instruction);
        const bool is_aligned_vector =
            components > 1 && instruction.attributes.alignment >= access_bytes(instruction);
        return fmt::format("{}.{}", is_aligned_vector ? fmt::format(".v{}", components) : "",
                           name_of(component_type(instruction)));
    }
    if (!is_pure(instruction.opcode) || instruction.opcode == Opcode::element_address) {
        return {};
    }
    const Value& typed =
        opcode.domain == Domain::any ? instruction.results.front() : instruction.operands.front();
    return fmt::format(".{}", name_of(typed.type));
}

/// The most common order and scope are not printed.
void append_ordering(std::vector<std::string>& texts, const Attributes& attributes) {
    static constexpr std::array order_names{"relaxed", "acquire", "release", "acquire_release",
                                            "sequentially_consistent"};
    static constexpr std::array scope_names{"work_item", "wavefront", "work_group", "cluster", "device"};
    if (attributes.order != Order::relaxed) {
        texts.emplace_back(order_names[static_cast<unsigned>(attributes.order)]);
    }
    if (attributes.scope != Scope::device) {
        texts.emplace_back(scope_names[static_cast<unsigned>(attributes.scope)]);
    }
}

std::vector<std::string> operand_texts(const Program& program, const Block& block,
                                       const Instruction& instruction) {
    std::vector<std::string> texts = value_texts(program, instruction.operands);
    const Attributes& attributes = instruction.attributes;
    if (is_access(instruction)) {
        texts[0] = fmt::format("[{}{}]", texts[0],
                               attributes.offset != 0 ? fmt::format("{:+}", attributes.offset) : "");
    } else if (instruction.opcode == Opcode::barrier || instruction.opcode == Opcode::fence) {
        static constexpr std::array flag_names{"none", "local", "global", "local|global"};
        if (const Value& flags = instruction.operands[0];
            flags.is_immediate() && flags.bits < flag_names.size()) {
            texts[0] = flag_names[flags.bits];
        }
    } else if (has_trait(instruction.opcode, Trait::has_dimension)) {
        texts.emplace_back(1, "xyz"[attributes.dimension]);
    } else if (is_terminator(instruction.opcode)) {
        for (const BlockId successor : block.successors) {
            texts.push_back(fmt::format("block{}", successor));
        }
    }
    if (instruction.opcode == Opcode::atomic || instruction.opcode == Opcode::fence) {
        append_ordering(texts, attributes);
    }
    if (attributes.is_transposed) {
        texts.emplace_back("transposed");
    }
    if (attributes.is_read_only) {
        texts.emplace_back("read_only");
    }
    if (attributes.is_aggregated) {
        texts.emplace_back("one lane for all");
    }
    if (!attributes.text.empty()) {
        texts.insert(texts.begin(), instruction.opcode == Opcode::marker
                                        ? attributes.text
                                        : fmt::format("{:?}", attributes.text));
    }
    return texts;
}

std::string declaration(const Array& array) {
    std::string text = fmt::format("  {} {} {}", name_of(array.space), array.element.name, array.name);
    for (const std::uint64_t extent : array.shape) {
        text += extent == 0 ? "[]" : fmt::format("[{}]", extent);
    }
    return text + '\n';
}

} // namespace

std::string mnemonic(const Instruction& instruction) {
    const OpcodeInfo& opcode = info(instruction.opcode);
    const Attributes& attributes = instruction.attributes;
    if (moves_core_rows(instruction)) {
        return instruction.opcode == Opcode::load ? "ldmatrix" : "stmatrix";
    }
    std::string text(opcode.mnemonic);
    if (is_access(instruction)) {
        const unsigned components = component_count(instruction);
        if (components > 1 && attributes.alignment < access_bytes(instruction)) {
            text = fmt::format("{}{}", instruction.opcode == Opcode::load ? "vload" : "vstore", components);
        }
        text += fmt::format(".{}", name_of(attributes.space));
    }
    if (instruction.opcode == Opcode::atomic || attributes.reduces ||
        opcode.name.find("_reduce") != std::string_view::npos ||
        opcode.name.find("_scan") != std::string_view::npos) {
        text += fmt::format(".{}", name_of(attributes.operation));
    }
    return text;
}

std::string instruction_text(const Program& program, const Block& block, const Instruction& instruction) {
    std::string text;
    if (instruction.guard) {
        text = fmt::format("@{} ", value_text(program, *instruction.guard));
    }
    if (!instruction.results.empty()) {
        text += fmt::format("{} = ", fmt::join(value_texts(program, instruction.results), ", "));
    }
    text += mnemonic(instruction) + type_suffix(instruction);
    if (const auto operands = operand_texts(program, block, instruction); !operands.empty()) {
        text += fmt::format(" {}", fmt::join(operands, ", "));
    }
    return text;
}

std::string listing(const Program& program) {
    std::string text = fmt::format("kernel {}\n", program.name);
    for (const Parameter& parameter : program.parameters) {
        if (parameter.kind == Parameter::Kind::scalar) {
            text += fmt::format("  {} {}\n", parameter.element.name, parameter.name);
        }
    }
    for (const Array& array : program.arrays) {
        text += declaration(array);
    }
    for (BlockId id = 0; id < program.blocks.size(); ++id) {
        text += fmt::format("block{}:\n", id);
        for (const Instruction& instruction : program.blocks[id].instructions) {
            text += fmt::format("  {:<60} ; line {}\n",
                                instruction_text(program, program.blocks[id], instruction),
                                program.locations[instruction.location].line);
        }
    }
    return text;
}

} // namespace stagesim::isa
