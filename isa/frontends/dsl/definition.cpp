#include "isa/frontends/dsl/definition.hpp"

#include "isa/frontends/dsl/blocks.hpp"
#include "isa/frontends/dsl/conversion.hpp"
#include "isa/frontends/dsl/operation.hpp"
#include "isa/frontends/dsl/source_text.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace stagesim::dsl {
namespace detail {
namespace {

Handle declare_parameter(const std::string& name, const ParameterType& parameter, Where where) {
    using Kind = isa::Parameter::Kind;
    Operation operation(Inputs{}, where);
    isa::Builder& builder = operation.recording.builder;
    if (parameter.image) {
        const isa::ImageType type{static_cast<isa::ImageShape>(*parameter.image),
                                  static_cast<isa::ImageAccess>(parameter.access)};
        return operation.result({Scalar::i32}, {builder.add_image_parameter(name, type)});
    }
    if (parameter.is_sampler) {
        return operation.result({Scalar::i32}, {builder.add_sampler_parameter(name)});
    }
    const Element& element = parameter.element;
    const bool is_value = parameter.space == Space::generic;
    if (is_value && element.type.scalar == Scalar::structure) {
        isa::ElementType map = element_type(element);
        map.name = "CUtensorMap";
        return operation.result({Scalar::pointer}, {builder.add_array_parameter(name, Kind::aggregate,
                                                                                isa::Space::constant, map)});
    }
    if (is_value && element.type.components == 1) {
        return operation.result(element.type, {builder.add_scalar_parameter(name, element_type(element))});
    }
    const Kind pointer_kind = parameter.space == Space::local ? Kind::local_buffer : Kind::buffer;
    const isa::Value address = builder.add_array_parameter(
        name, is_value ? Kind::aggregate : pointer_kind,
        is_value ? isa::Space::constant : static_cast<isa::Space>(parameter.space), element_type(element));
    isa::Array& array = builder.program().arrays.back();
    array.is_read_only |= element.is_const;
    array.alignment = element.alignment;
    const Handle pointer = operation.result({Scalar::pointer}, {address});
    if (!is_value) {
        return pointer;
    }
    builder.program().parameters.back().field_paths = isa::component_paths(element.type.components);
    array.shape.clear();
    array.bytes = element.bytes;
    return dereference({.handle = pointer, .type = {Scalar::pointer}, .where = where}, element);
}

isa::Parameter& parameter_named(Recording& recording, std::string_view name) {
    std::vector<isa::Parameter>& parameters = recording.program.parameters;
    const auto found = std::ranges::find(parameters, name, &isa::Parameter::name);
    if (found == parameters.end()) {
        std::string names;
        for (const isa::Parameter& parameter : parameters) {
            names += " " + parameter.name;
        }
        recording.fail(
            fmt::format("kernel '{}' has no parameter '{}'. It has:{}", recording.program.name, name, names));
    }
    return *found;
}

} // namespace

std::vector<Body>& announced_kernels() {
    static std::vector<Body> kernels;
    return kernels;
}

void announce(const Body& body) {
    announced_kernels().push_back(body);
}

Kernel record_body(const Body& body, std::uint64_t instruction_limit) {
    Recording recording(body.name, instruction_limit);
    Recording::at(body.where);
    std::vector<std::string> names = parameter_names(body.parameter_names);
    if (names.size() != std::max<std::size_t>(body.parameter_count, 1)) {
        recording.fail(
            fmt::format("kernel '{}' has {} parameters and {} names. List one name for each, with commas "
                        "between them.",
                        body.name, body.parameter_count, names.size()));
    }
    std::vector<Handle> parameters;
    for (std::size_t index = 0; index < body.parameter_count; ++index) {
        const std::string name = names[index].empty() ? fmt::format("parameter{}", index) : names[index];
        parameters.push_back(declare_parameter(name, body.parameter_types[index], body.where));
    }
    recording.end_statement();
    body.run(body.function, parameters.data());
    expect_innermost(recording, 0);
    Recording::at(body.where);
    return Kernel(recording.finish());
}

} // namespace detail

void default_launch(const Launch& launch, detail::Where where) {
    detail::Recording::at(where).program.default_launch = launch;
}

void default_argument(std::string_view parameter, std::string_view argument, detail::Where where) {
    detail::parameter_named(detail::Recording::at(where), parameter).default_argument = argument;
}

void host_sets(std::string_view variable, detail::Where where) {
    detail::Recording& recording = detail::Recording::at(where);
    const auto found = std::ranges::find_if(recording.program.arrays, [&](const isa::Array& array) {
        return array.as_parameter && array.name == variable;
    });
    if (found == recording.program.arrays.end()) {
        recording.fail(
            fmt::format("'{}' is no Global or Constant array so far. Declare it first.", variable));
    }
    found->is_set_by_host = true;
}

void default_device(std::string_view device, detail::Where where) {
    detail::Recording::at(where).program.default_device = device;
}

void require_group_size(const Extent& size, detail::Where where) {
    isa::Program& program = detail::Recording::at(where).program;
    program.required_group_size = size;
    program.allows_uneven_groups = false;
}

void require_cluster_size(const Extent& size, detail::Where where) {
    detail::Recording::at(where).program.required_cluster_size = size;
}

void limit_group_size(std::uint64_t items, detail::Where where) {
    detail::Recording::at(where).program.group_size_limit = items;
}

void limit_group_size(std::uint64_t items, std::uint64_t resident_groups, detail::Where where) {
    limit_group_size(items, where);
    detail::Recording::at(where).program.resident_groups_wanted = resident_groups;
}

void limit_registers(std::uint64_t registers, detail::Where where) {
    detail::Recording::at(where).program.register_limit = registers;
}

void require_wavefront_size(unsigned lanes, detail::Where where) {
    detail::Recording::at(where).program.required_wavefront_width = lanes;
}

void use_cuda_rules(detail::Where where) {
    detail::Recording::at(where).program.rules = isa::Rules::cuda;
}

void assume_restrict(std::string_view parameter, detail::Where where) {
    detail::Recording& recording = detail::Recording::at(where);
    const isa::Parameter& buffer = detail::parameter_named(recording, parameter);
    if (buffer.kind == isa::Parameter::Kind::scalar) {
        recording.fail(fmt::format("'{}' is a number. Only a buffer can be restrict.", parameter));
    }
    recording.program.arrays[buffer.array].is_restrict = true;
}

} // namespace stagesim::dsl
