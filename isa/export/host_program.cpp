#include "isa/export/kernel_source.hpp"
#include "isa/export/syntax.hpp"
#include "isa/program/builder.hpp"
#include "isa/program/image_text.hpp"
#include "isa/program/setting_names.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <charconv>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sstream>

namespace stagesim::isa::exporting {
namespace {

std::vector<std::string> pieces(const std::string& text, char separator) {
    std::vector<std::string> words;
    std::istringstream stream(text);
    for (std::string word; std::getline(stream, word, separator);) {
        words.push_back(word);
    }
    return words;
}

template <class Number>
bool is_number(const std::string& word) {
    Number number{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc() && end == word.data() + word.size();
}

/// "1,2" as `{"1", "2"}`, which the host program reads in the element's type. Empty unless all are numbers.
std::string number_list(const std::string& text) {
    std::vector<std::string> numbers = pieces(text, ',');
    if (numbers.empty() || !std::ranges::all_of(numbers, is_number<double>)) {
        return {};
    }
    return fmt::format("{{\"{}\"}}", fmt::join(numbers, "\", \""));
}

/// The host program's call that makes this argument; empty if the host program does not support its form.
std::string making_call(const Parameter& parameter, const std::string& argument) {
    const std::vector<std::string> words = pieces(argument, ':');
    const bool is_buffer = parameter.kind == Parameter::Kind::buffer;
    const bool is_local = parameter.kind == Parameter::Kind::local_buffer;
    if (words.size() == 1 && !is_buffer && !is_local) {
        const std::string numbers = number_list(argument);
        return numbers.empty() ? "" : fmt::format("value({})", numbers);
    }
    if (words.size() < 2 || !is_number<std::uint64_t>(words[1])) {
        return {};
    }
    const std::uint64_t count = std::stoull(words[1]);
    const bool is_pattern = words[0] == "zeros" || words[0] == "iota" || words[0] == "random";
    if (words.size() == 2 && (is_buffer ? is_pattern : is_local && words[0] == "local")) {
        return fmt::format("{}({})", words[0], count);
    }
    if (words.size() == 3 && is_buffer && words[0] == "fill" && !number_list(words[2]).empty()) {
        return fmt::format("fill({}, {})", count, number_list(words[2]));
    }
    return {};
}

std::string argument_expression(const Parameter& parameter, const std::string& argument) {
    const std::string call = making_call(parameter, argument);
    const ElementType& element = parameter.element;
    const Field field = element.fields.empty() ? Field{Type::i8, true} : element.fields.front();
    if (field.type == Type::f16 && !call.starts_with("zeros") && !call.starts_with("local")) {
        throw Error(fmt::format(
            "a host program cannot compute the halves of '{}'. Give it zeros:N, and fill it there.",
            parameter.name));
    }
    if (call.empty()) {
        throw Error(fmt::format(
            "a host program needs {2} {0}=VALUE, as a decimal number for a value, zeros:N, fill:N:V, "
            "iota:N or random:N for a buffer, or local:N for local memory{1}",
            parameter.name, argument.empty() ? "" : fmt::format("; it was given '{}'", argument),
            name_of(Setting::argument)));
    }
    const std::string type =
        field.type == Type::f32 || field.type == Type::f64
            ? Syntax(Language::cuda).name_of({field.type})
            : fmt::format("std::{}int{}_t", field.is_unsigned ? "u" : "", bits_of(field.type));
    return fmt::format("Maker<{}>{{{}, {}, {}}}.{}", type, string_literal(parameter.name),
                       std::max<std::size_t>(element.fields.size(), 1), std::max(element.bytes, 1U), call);
}

std::string image_expression(Parameter image, const std::string& argument) {
    const auto refuse = [&] {
        return Error(fmt::format(
            "a host program needs {} {}=image:SIZE, perhaps with a format and with zeros, fill:V, "
            "iota or random, and without pitches",
            name_of(Setting::argument), image.name));
    };
    if (!argument.starts_with(image_prefix)) {
        throw refuse();
    }
    const ImageText text = parse_image(argument.substr(image_prefix.size()), *image.image);
    const ImageLayout& layout = text.layout;
    if (layout != dense_layout(layout.format, layout.width, layout.height, layout.depth)) {
        throw refuse();
    }
    image.element = texel_type(layout.format);
    return fmt::format(
        "as_image({}, {}, {{{}, {}, {}}}, {:#x}, {:#x})", argument_expression(image, texel_argument(text)),
        static_cast<int>(image.image->shape), layout.width, layout.height, layout.depth,
        static_cast<std::uint32_t>(layout.format.order), static_cast<std::uint32_t>(layout.format.type));
}

std::string argument_line(const Parameter& parameter, const std::string& given) {
    const std::string& argument = given.empty() ? parameter.default_argument : given;
    if (parameter.is_sampler && !argument.empty()) {
        return fmt::format("        sampler({:#x}),\n", parse_sampler(argument));
    }
    return fmt::format("        {},\n", parameter.image ? image_expression(parameter, argument)
                                                        : argument_expression(parameter, argument));
}

} // namespace

std::string export_host_program(const Program& as_written, Language language, const Launch& launch,
                                const std::vector<std::string>& arguments) {
    Program program = ready_for_export(as_written);
    if (launch.has_clusters()) {
        program.required_cluster_size = launch.cluster;
    }
    const KernelSource kernel = kernel_source(program, language);
    std::string lines;
    for (std::size_t index = 0; index < program.parameters.size(); ++index) {
        lines += argument_line(program.parameters[index], index < arguments.size() ? arguments[index] : "");
    }
    const bool is_cuda = language == Language::cuda;
    if (is_cuda && (launch.has_offset() || launch.has_uneven_groups())) {
        throw Error(
            "CUDA launches whole blocks, with no offset: change the launch, or export it to OpenCL C");
    }
    if (std::ranges::count(program.arrays, Array::Storage::dynamic_local, &Array::storage) > 0 && !is_cuda) {
        lines +=
            fmt::format("        Maker<char>{{\"dynamic\", 1, 1}}.local({}),\n", launch.dynamic_local_bytes);
    }
    const std::string start =
        is_cuda ? "// Build: nvcc -std=c++17 -arch=native FILE.cu\n" + kernel.text
                : fmt::format("// Build: c++ -std=c++17 FILE.cpp -lOpenCL\n"
                              "const char* const kernel_source = R\"kernel(\n{})kernel\";\n",
                              kernel.text);
    const std::string what =
        is_cuda ? fmt::format("(const void*)::{}, {}, {}", kernel.name, launch.dynamic_local_bytes,
                              program.needs_cooperative_launch)
                : fmt::format("kernel_source, \"{}\", \"{}\"", kernel.name,
                              kernel.needs_opencl_3 || launch.has_uneven_groups() ? "-cl-std=CL3.0" : "");
    return fmt::format("{}\n{}\n{}\n"
                       "int main(int count, char** words) {{\n"
                       "    using namespace host;\n"
                       "    std::vector<Argument> arguments = {{\n{}    }};\n"
                       "    const Launch launch = {{{{{}, {}, {}}}, {{{}, {}, {}}}, {{{}, {}, {}}}}};\n"
                       "    const double seconds = host::run({}, launch, arguments);\n"
                       "    host::report(seconds, arguments, count > 1 ? words[1] : nullptr);\n"
                       "}}\n",
                       start, snippet("host_arguments.inl"),
                       snippet(is_cuda ? "host_cuda.cuh" : "host_opencl.inl"), lines, launch.global.x,
                       launch.global.y, launch.global.z, launch.local.x, launch.local.y, launch.local.z,
                       launch.offset.x, launch.offset.y, launch.offset.z, what);
}

} // namespace stagesim::isa::exporting
