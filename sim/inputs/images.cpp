#include "sim/inputs/images.hpp"

#include "isa/program/image_operations.hpp"
#include "isa/program/image_text.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::sim::inputs {
namespace {

std::optional<std::string> text_of(const Arguments& arguments, const std::string& name) {
    const auto given = arguments.find(name);
    const auto* const text =
        given == arguments.end() ? nullptr : std::get_if<std::string>(&given->second.value());
    return text == nullptr ? std::nullopt : std::optional(*text);
}

std::optional<std::string> take_text(Arguments& arguments, const std::string& name) {
    std::optional<std::string> text = text_of(arguments, name);
    if (text) {
        arguments.erase(name);
    }
    return text;
}

/// An image that was left out has a texel for each work-item.
std::string size_for(const Launch& launch, isa::ImageShape shape) {
    std::string size;
    for (unsigned coordinate = 0; coordinate < isa::coordinate_count(shape); ++coordinate) {
        size += fmt::format("{}{}", size.empty() ? "" : "x",
                            launch.offset[coordinate] + launch.global[coordinate]);
    }
    return size;
}

/// What follows "image:", if the text starts so.
std::optional<std::string> description_in(const std::string& text) {
    return text.starts_with(isa::image_prefix) ? std::optional(text.substr(isa::image_prefix.size()))
                                               : std::nullopt;
}

ImageArgument take_image(const isa::Parameter& slot, const Launch& launch, Arguments& arguments) {
    const isa::ImageType type = slot.image.value_or(isa::ImageType{isa::ImageShape::image3d});
    std::optional<std::string> description = description_in(text_of(arguments, slot.name).value_or(""));
    const bool has_plain_texels = arguments.contains(slot.name) && !description;
    if (std::optional<std::string> layout = take_text(arguments, slot.name + ".layout")) {
        if (description) {
            throw Error("its layout is given twice: keep one");
        }
        description = std::move(layout);
    }
    description = description ? description : description_in(slot.default_argument);
    if (!description && (has_plain_texels || !slot.default_argument.empty())) {
        throw Error(
            fmt::format("it is an image: give it as in image:64x32:rgba:unorm_int8:random, or describe these "
                        "texels as in {}.layout=64x32:rgba:unorm_int8",
                        slot.name));
    }
    const isa::ImageText image = isa::parse_image(description.value_or(size_for(launch, type.shape)), type);
    if (!has_plain_texels) {
        arguments.insert_or_assign(slot.name, isa::texel_argument(image));
    }
    return {image.layout, !description};
}

/// To a CUDA kernel, a texture object is just a number of 64 bits.
bool is_given_texture(const isa::Parameter& slot, const Arguments& arguments) {
    return slot.kind == isa::Parameter::Kind::scalar && slot.element.fields.front().type == isa::Type::i64 &&
           (text_of(arguments, slot.name).value_or("").starts_with(isa::image_prefix) ||
            arguments.contains(slot.name + ".layout"));
}

} // namespace

std::map<std::size_t, ImageArgument> take_images(Slots& slots, const Launch& launch, Arguments& arguments) {
    std::map<std::size_t, ImageArgument> images;
    for (std::size_t position = 0; position < slots.first_variable; ++position) {
        isa::Parameter& slot = slots.all[position];
        if (!slot.image && !is_given_texture(slot, arguments)) {
            continue;
        }
        try {
            ImageArgument& image = images[position] = take_image(slot, launch, arguments);
            if (!slot.image) {
                image.sampler = isa::parse_sampler(take_text(arguments, slot.name + ".sampler").value_or(""));
            }
            slot.kind = isa::Parameter::Kind::buffer;
            slot.element = isa::texel_type(image.layout.format);
        } catch (const Error& error) {
            throw Error(fmt::format("argument {}: {}", slot.name, error.what()));
        }
    }
    return images;
}

} // namespace stagesim::sim::inputs
