#include "isa/passes/images/expand_images.hpp"

#include "isa/passes/images/sampling.hpp"

#include <map>

namespace stagesim::isa::passes {
namespace {

void give_color(Builder& builder, const Color& color, const Instruction& call) {
    for (std::size_t component = 0; component < call.results.size(); ++component) {
        const Value& result = call.results[component];
        builder.assign(result, Term(builder, color[component]).reinterpret(result.type).value());
    }
}

/// Starts a call whose first operands are an image parameter and a colour type.
ImageView open_image(Builder& builder, const Instruction& call, ImageProblem if_other_type) {
    ImageType& type = *builder.program().parameters[call.operands[0].bits].image;
    type.color = type.color.value_or(static_cast<ColorType>(call.operands[1].bits));
    ImageView image(builder, call.operands[0], type.shape);
    image.report_if(image.get(ImageProperty::color_type).differs_from(image.term(call.operands[1])),
                    if_other_type, {call.operands[1]});
    return image;
}

Term is_unsuited(const Term& sampler, bool has_float_coordinates, bool gives_floats) {
    const std::uint32_t needs_floats = sampler_bits::linear | sampler_bits::normalized;
    if (!has_float_coordinates) {
        return repeats(sampler) | (sampler & needs_floats).differs_from(0);
    }
    const Term repeats_in_texels = repeats(sampler) & (sampler & sampler_bits::normalized).equals(0);
    return gives_floats ? repeats_in_texels
                        : repeats_in_texels | (sampler & sampler_bits::linear).differs_from(0);
}

void expand_image_read(Builder& builder, const Instruction& call) {
    ImageView image = open_image(builder, call, ImageProblem::read_of_other_type);
    const Value sampler = call.operands[2];
    const std::span coordinates = std::span(call.operands).subspan(3);
    const bool gives_floats = is_float(call.results[0].type);
    image.report_if(is_unsuited(image.term(sampler), is_float(coordinates[0].type), gives_floats),
                    ImageProblem::unsuited_sampler, {sampler});
    const std::vector samplers(coordinates.size() - (has_layers(image.shape) ? 1 : 0), sampler);
    give_color(builder, sample(image, samplers, coordinates, gives_floats), call);
}

void expand_image_write(Builder& builder, const Instruction& call) {
    constexpr std::size_t first_component = 2;
    constexpr std::size_t first_coordinate = 6;
    ImageView image = open_image(builder, call, ImageProblem::write_of_other_type);
    Color color;
    for (std::size_t operand = first_component; operand < first_coordinate; ++operand) {
        color.push_back(image.term(call.operands[operand]).bits().value());
    }
    TexelPlace place{};
    for (unsigned coordinate = 0; coordinate < coordinate_count(image.shape); ++coordinate) {
        place[axis_of(image.shape, coordinate)] = call.operands[first_coordinate + coordinate];
    }
    const Term is_inside = image.is_inside(place);
    image.report_if(~is_inside, ImageProblem::write_outside, place);
    image.write(place, color, is_inside.value());
}

void expand_texture_read(Builder& builder, const Instruction& call) {
    ImageView texture(builder, call.operands[0], static_cast<ImageShape>(call.operands[1].bits));
    const std::span coordinates = std::span(call.operands).subspan(2);
    if (texture.shape == ImageShape::image1d_buffer) {
        // Linear memory has no sampler, and gives zeros beyond its ends.
        const TexelPlace place{coordinates[0]};
        give_color(builder, texture.read(place, texture.is_inside(place).value()), call);
    } else {
        give_color(builder, sample(texture, texture.samplers(), coordinates, true), call);
    }
}

void expand_texture_property(Builder& builder, const Instruction& call) {
    ImageView texture(builder, call.operands[0], ImageShape::image3d);
    const Term property = texture.get(static_cast<ImageProperty>(call.operands[1].bits));
    builder.assign(call.results[0], property.as_unsigned().convert(call.results[0].type).value());
}

} // namespace

void expand_image_call(Builder& builder, const Instruction& call) {
    static const std::map<Opcode, void (*)(Builder&, const Instruction&)> expansions{
        {Opcode::image_read, expand_image_read},
        {Opcode::image_write, expand_image_write},
        {Opcode::texture_read, expand_texture_read},
        {Opcode::texture_property, expand_texture_property}};
    expansions.at(call.opcode)(builder, call);
}

} // namespace stagesim::isa::passes
