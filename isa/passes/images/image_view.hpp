#pragma once

#include "isa/program/image_operations.hpp"
#include "isa/program/term.hpp"

#include <map>

namespace stagesim::isa::passes {

/// The bits of red, green, blue and alpha.
using Color = std::vector<Value>;
/// A texel's x, y and z.
using TexelPlace = std::array<Value, 3>;

/// An image parameter or a texture object, within one call. It emits the instructions that describe it and
/// that reach its texels.
class ImageView {
public:
    /// `image` is the number of a parameter, or a texture object of 64 bits. What follows at the builder's
    /// location counts as the work of the texture unit.
    ImageView(Builder& builder, Value image, ImageShape shape);

    Builder& builder;
    const ImageShape shape;

    bool is_texture() const { return image_.type == Type::i64; }
    Term term(Value value) const { return {builder, value}; }
    /// A property is fetched where it is first asked for, which must come before each use on every path.
    Term get(ImageProperty property);
    Term size(unsigned axis);
    /// Fetches all properties that `read` and `write` need.
    void prepare();
    /// A texture object's sampler for each axis that is not a layer.
    std::vector<Value> samplers();

    Term is_inside(const TexelPlace& place);
    /// Where `is_inside` is false, nothing is read, and the colour is that of the border.
    Color read(const TexelPlace& place, Value is_inside);
    void write(const TexelPlace& place, const Color& color, Value is_inside);
    void report_if(const Term& condition, ImageProblem problem, const TexelPlace& numbers);

private:
    std::vector<Value> load_from_descriptor(Type type, unsigned count, std::size_t offset);
    void load_property(ImageProperty property);
    Value address_of(const TexelPlace& place);
    std::vector<Value> convert(Opcode opcode, const std::vector<Value>& values);
    void append_access(Instruction access, std::uint32_t texel_bytes, Value is_inside);

    Value image_;
    LocationId call_location_;
    std::map<ImageProperty, Value> properties_;
};

} // namespace stagesim::isa::passes
