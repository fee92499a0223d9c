#include "isa/export/images.hpp"

#include "isa/export/addresses.hpp"
#include "isa/program/image_operations.hpp"
#include "isa/program/image_text.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <span>

namespace stagesim::isa::exporting {
namespace {

const Parameter& image_of(const Writer& writer, const Instruction& call) {
    return writer.program.parameters.at(call.operands[0].bits);
}

const std::string& image_name(const Writer& writer, const Instruction& call) {
    return writer.arrays[image_of(writer, call).array].text;
}

std::string vector_from(Writer& writer, std::span<const Value> values, bool is_unsigned) {
    const CType scalar{values[0].type, is_unsigned};
    std::vector<std::string> components;
    for (const Value& value : values) {
        components.push_back(writer.syntax.cast(writer.read(value), scalar).text);
    }
    // Three coordinates go in a vector of four.
    components.resize(std::bit_ceil(components.size()), writer.syntax.literal(scalar, 0).text);
    const auto count = static_cast<unsigned>(components.size());
    return count == 1 ? components[0]
                      : writer.syntax.vector_of({scalar.type, is_unsigned, count}, components);
}

std::string sampler_name(Writer& writer, const Value& sampler) {
    if (!sampler.is_immediate()) {
        return writer.read(sampler).text;
    }
    constexpr std::array modes{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
    std::string name = "sampler_" + sampler_text(sampler.bits);
    std::ranges::replace(name, ',', '_');
    writer.syntax.need(
        fmt::format("__constant sampler_t {} = CLK_NORMALIZED_COORDS_{} | CLK_ADDRESS_{} | CLK_FILTER_{};\n",
                    name, (sampler.bits & sampler_bits::normalized) != 0 ? "TRUE" : "FALSE",
                    modes.at((sampler.bits & sampler_bits::address_mode) / 2),
                    (sampler.bits & sampler_bits::linear) != 0 ? "LINEAR" : "NEAREST"));
    return name;
}

} // namespace

std::string image_or_sampler_type(Writer& writer, const Parameter& parameter) {
    if (writer.syntax.is_cuda()) {
        writer.refuse(fmt::format("the {} '{}'", parameter.image ? "image" : "sampler", parameter.name));
    }
    if (!parameter.image) {
        return "sampler_t";
    }
    const auto [shape, access, color] = *parameter.image;
    writer.syntax.needs_opencl_3 |= access == ImageAccess::read_write;
    if (shape == ImageShape::image3d && access != ImageAccess::read_only) {
        writer.syntax.need("#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n");
    }
    constexpr std::array qualifiers{"__read_only", "__write_only", "__read_write"};
    return fmt::format("{} {}", qualifiers[static_cast<unsigned>(access)], name_of(shape));
}

void write_image_read(Writer& writer, const Instruction& read) {
    const auto color = static_cast<ColorType>(read.operands[1].bits);
    const std::string sampler =
        is_constant(read.operands[2], 0) ? "" : sampler_name(writer, read.operands[2]) + ", ";
    const std::string coordinates = vector_from(writer, std::span(read.operands).subspan(3), false);
    const CType type{read.results[0].type, color == ColorType::unsigned_integer, 4};
    define_components(writer, read.results,
                      {fmt::format("read_image{}({}, {}{})", suffix_of(color), image_name(writer, read),
                                   sampler, coordinates),
                       Precedence::primary, type});
}

void write_image_write(Writer& writer, const Instruction& write) {
    const auto color = static_cast<ColorType>(write.operands[1].bits);
    const std::span values = std::span(write.operands).subspan(2);
    const std::string components = vector_from(writer, values.first(4), color == ColorType::unsigned_integer);
    const std::string coordinates = vector_from(writer, values.subspan(4), false);
    writer.statement(fmt::format("write_image{}({}, {}, {});", suffix_of(color), image_name(writer, write),
                                 coordinates, components));
}

void write_image_property(Writer& writer, const Instruction& query) {
    const ImageShape shape = image_of(writer, query).image->shape;
    const auto property = static_cast<ImageProperty>(query.operands[1].bits);
    const std::map<ImageProperty, std::string_view> names{
        {ImageProperty::width, "width"},
        {ImageProperty::height, shape >= ImageShape::image2d ? "height" : ""},
        {ImageProperty::depth, shape == ImageShape::image3d ? "depth" : ""},
        {ImageProperty::channel_order, "channel_order"},
        {ImageProperty::channel_type, "channel_data_type"}};
    const std::string_view name =
        property == ImageProperty::depth && has_layers(shape) ? "array_size" : names.at(property);
    const CType type{query.results[0].type};
    const std::string call =
        fmt::format("({})get_image_{}({})", writer.syntax.name_of(type), name, image_name(writer, query));
    // OpenCL C has no function for a size that the shape fixes.
    writer.define(query.results[0],
                  name.empty() ? writer.syntax.literal(type, 1) : Term{call, Precedence::unary, type});
}

std::string with_image_fence(const Writer& writer, const std::string& flags) {
    const bool has_shared_image = std::ranges::any_of(writer.program.parameters, [](const Parameter& each) {
        return each.image && each.image->access == ImageAccess::read_write;
    });
    const bool orders_global = flags.find("GLOBAL") != std::string::npos;
    return has_shared_image && orders_global ? flags + " | CLK_IMAGE_MEM_FENCE" : flags;
}

} // namespace stagesim::isa::exporting
