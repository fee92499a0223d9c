#include "isa/export/kernel_source.hpp"

#include "isa/export/images.hpp"
#include "isa/export/struct_members.hpp"
#include "isa/export/structure.hpp"
#include "isa/passes/passes.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <cstring>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::isa::exporting {
namespace {

struct Declarations {
    std::vector<std::string> parameters;
    std::vector<std::string> before_kernel;
    std::vector<std::string> in_kernel;
};

Term array_term(Syntax& syntax, const Array& array) {
    Term term{syntax.new_name(array.name), Precedence::primary, {Type::pointer}};
    term.target = {syntax.element_type(array.element), array.space,
                   array.is_read_only || array.space == Space::constant};
    if (array.storage == Array::Storage::declared && array.shape.size() > 1) {
        term.target.rows.assign(array.shape.begin() + 1, array.shape.end());
    }
    return term;
}

std::string initializer(Writer& writer, const Array& array, const CType& element) {
    if (array.initial.empty()) {
        return array.space == Space::constant ? " = {0}" : "";
    }
    Syntax& syntax = writer.syntax;
    std::vector<std::byte> bytes = array.initial;
    bytes.resize(array.bytes);
    // A struct is declared as words of its alignment.
    const std::uint32_t word = std::min(element.bytes() & -element.bytes(), 8U);
    const CType scalar =
        element.opaque.empty()
            ? element.scalar()
            : CType{static_cast<Type>(static_cast<int>(Type::i8) + std::countr_zero(word)), true};
    const unsigned count = element.opaque.empty() ? element.components : element.bytes() / word;
    std::string text = " = {";
    for (std::size_t offset = 0; offset + element.bytes() <= bytes.size(); offset += element.bytes()) {
        std::vector<std::string> components;
        for (unsigned index = 0; index < count; ++index) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, &bytes[offset + std::size_t{index} * scalar.bytes()], scalar.bytes());
            components.push_back(syntax.literal(scalar, bits).text);
        }
        constexpr std::size_t elements_per_line = 8;
        text += offset / element.bytes() % elements_per_line == 0 ? "\n    " : " ";
        text += element == scalar ? components[0] + "," : fmt::format("{{{}}},", fmt::join(components, ", "));
    }
    return text + "\n}";
}

void declare_array(Writer& writer, const Array& array, const Term& term, Declarations& declarations) {
    Syntax& syntax = writer.syntax;
    const CType& element = term.target.element;
    std::string declarator = fmt::format("{} {}", syntax.name_of(element), term.text);
    const std::string aligned = fmt::format(
        fmt::runtime(syntax.pick(" __attribute__((aligned({})))", "__align__({}) ")), array.alignment);
    if (array.storage == Array::Storage::dynamic_local) {
        if (syntax.is_cuda()) {
            declarations.in_kernel.push_back(fmt::format("extern __shared__ {}{}[];", aligned, declarator));
        } else {
            declarations.parameters.push_back(
                fmt::format("{} {}", syntax.pointer_to(term.target), term.text));
        }
        return;
    }
    const std::uint64_t elements = std::max<std::uint64_t>(array.bytes / element.bytes(), 1);
    declarator +=
        fmt::format("[{}]", fmt::join(term.target.rows.empty() ? std::vector{elements} : array.shape, "]["));
    static constexpr std::array cuda_spaces{"", "__device__ ", "__constant__ ", "__shared__ ", ""};
    const std::string contents = initializer(writer, array, element);
    const std::string text =
        syntax.is_cuda()
            ? fmt::format("{}{}{}{};", cuda_spaces[static_cast<unsigned>(array.space)], aligned, declarator,
                          contents)
            : fmt::format("{}{}{}{};", syntax.qualifier(array.space), declarator, aligned, contents);
    (array.space <= Space::constant ? declarations.before_kernel : declarations.in_kernel).push_back(text);
    syntax.needs_opencl_3 = syntax.needs_opencl_3 || array.space == Space::global;
}

void declare_parameter(Writer& writer, const Parameter& parameter, Declarations& declarations) {
    Syntax& syntax = writer.syntax;
    Term& own = writer.parameters.emplace_back();
    if (parameter.image || parameter.is_sampler) {
        own.text = parameter.image ? writer.arrays[parameter.array].text : syntax.new_name(parameter.name);
        declarations.parameters.push_back(
            fmt::format("{} {}", image_or_sampler_type(writer, parameter), own.text));
        return;
    }
    if (parameter.kind == Parameter::Kind::scalar) {
        own = {syntax.new_name(parameter.name), Precedence::primary, syntax.element_type(parameter.element)};
        declarations.parameters.push_back(fmt::format("{} {}", syntax.name_of(own.type), own.text));
        return;
    }
    Term& array = writer.arrays[parameter.array];
    if (parameter.kind == Parameter::Kind::aggregate) {
        const bool is_tensor_map =
            can_be_tensor_map(parameter) && has_trait(writer.program, Trait::sees_layout);
        if (is_tensor_map) {
            syntax.need("#include <cuda.h>\n");
        }
        declarations.parameters.push_back(fmt::format("{} {}",
                                                      is_tensor_map ? "const __grid_constant__ CUtensorMap"
                                                                    : syntax.name_of(array.target.element),
                                                      array.text));
        array.text.insert(0, "&");
        array.precedence = Precedence::unary;
        array.target.space = Space::private_memory;
    } else if (parameter.kind == Parameter::Kind::local_buffer && syntax.is_cuda()) {
        const std::string offset = syntax.new_name(array.text + "_offset");
        syntax.need("extern __shared__ __align__(16) char local_buffers[];\n");
        declarations.parameters.push_back("unsigned " + offset);
        declarations.in_kernel.push_back(fmt::format("{0} {1} = ({0})(local_buffers + {2});",
                                                     syntax.pointer_to(array.target), array.text, offset));
    } else {
        const bool is_restrict = writer.program.arrays[parameter.array].is_restrict;
        declarations.parameters.push_back(
            fmt::format("{} {}{}", syntax.pointer_to(array.target),
                        is_restrict ? syntax.pick("restrict ", "__restrict__ ") : "", array.text));
    }
}

Declarations declare_all(Writer& writer) {
    const Program& program = writer.program;
    Declarations declarations;
    for (const Array& array : program.arrays) {
        writer.arrays.push_back(array_term(writer.syntax, array));
    }
    for (const Parameter& parameter : program.parameters) {
        declare_parameter(writer, parameter, declarations);
    }
    for (ArrayId id = 0; id < program.arrays.size(); ++id) {
        if (program.arrays[id].storage != Array::Storage::argument) {
            declare_array(writer, program.arrays[id], writer.arrays[id], declarations);
        }
    }
    return declarations;
}

std::string heading(const Writer& writer) {
    if (writer.syntax.is_cuda()) {
        return "// Exported by stagesim. Only what says fma is fused.\n#include <cuda_runtime.h>\n#include "
               "<math.h>\n";
    }
    return fmt::format("// Exported by stagesim.{}\n#pragma OPENCL FP_CONTRACT OFF\n",
                       writer.syntax.needs_opencl_3 ? " Build it with -cl-std=CL3.0." : "");
}

/// CUDA takes a limit on registers or one on the block's size, but not both.
std::string launch_bounds(const Program& program) {
    const std::uint64_t items =
        program.required_group_size ? program.required_group_size->count() : program.group_size_limit;
    if (program.register_limit != 0) {
        return fmt::format("__maxnreg__({}) ", program.register_limit);
    }
    if (program.resident_groups_wanted != 0) {
        return fmt::format("__launch_bounds__({}, {}) ", items, program.resident_groups_wanted);
    }
    return items == 0 ? "" : fmt::format("__launch_bounds__({}) ", items);
}

std::string kernel_attributes(const Writer& writer) {
    constexpr unsigned warp_size = 32;
    const bool is_cuda = writer.syntax.is_cuda();
    std::string attributes;
    const std::optional<Extent>& size = writer.program.required_group_size;
    if (is_cuda) {
        attributes = launch_bounds(writer.program);
        if (const std::optional<Extent>& cluster = writer.program.required_cluster_size) {
            attributes += fmt::format("__cluster_dims__({}, {}, {}) ", cluster->x, cluster->y, cluster->z);
        }
    } else if (size) {
        attributes =
            fmt::format("__attribute__((reqd_work_group_size({}, {}, {}))) ", size->x, size->y, size->z);
    }
    const unsigned lanes = writer.program.required_wavefront_width;
    if (lanes != 0 && !is_cuda) {
        attributes += fmt::format("__attribute__((intel_reqd_sub_group_size({}))) ", lanes);
    } else if (lanes != 0 && lanes != warp_size) {
        throw Error(
            fmt::format("{} requires wavefronts of {} lanes, and CUDA's warps have {}: export it to OpenCL C",
                        writer.program.name, lanes, warp_size));
    }
    return attributes;
}

std::string assemble_source(const Writer& writer, const std::string& name, const Declarations& declarations) {
    std::string text = heading(writer);
    for (const std::string& part : writer.syntax.preamble()) {
        text += (part.starts_with('#') ? "" : "\n") + part;
    }
    for (const std::string& declaration : declarations.before_kernel) {
        text += "\n" + declaration + "\n";
    }
    text += fmt::format("\n{} void {}{}({}) {{\n", writer.syntax.pick("__kernel", "__global__"),
                        kernel_attributes(writer), name, fmt::join(declarations.parameters, ", "));
    for (const std::vector<std::string>& lines : {declarations.in_kernel, writer.top_declarations}) {
        for (const std::string& line : lines) {
            text += "    " + line + "\n";
        }
    }
    for (const std::string& line : writer.lines) {
        text += line + "\n";
    }
    return text + "}\n";
}

} // namespace

KernelSource kernel_source(const Program& program, Language language) {
    // If the first attempt needs a goto, write again with labels, and with declarations at the top so that no
    // goto jumps over one.
    std::set<BlockId> labels;
    while (true) {
        Writer writer(program, language, !labels.empty());
        const std::string name = writer.syntax.new_name(program.name);
        const Declarations declarations = declare_all(writer);
        const std::set<BlockId> targets = write_blocks(writer, labels);
        if (std::ranges::includes(labels, targets)) {
            return {assemble_source(writer, name, declarations), name, writer.syntax.needs_opencl_3};
        }
        labels.insert(targets.begin(), targets.end());
    }
}

Program ready_for_export(Program program) {
    if (!program.unexpanded_blocks.empty()) {
        std::swap(program.blocks, program.unexpanded_blocks);
    }
    return with_members_as_parameters(passes::without_source_rules(std::move(program)));
}

std::string export_kernel(const Program& program, Language language) {
    return kernel_source(ready_for_export(program), language).text;
}

} // namespace stagesim::isa::exporting
