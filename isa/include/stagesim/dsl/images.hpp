#pragma once

#include <stagesim/dsl/value.hpp>

// OpenCL's images and samplers, with its names for their functions.
namespace stagesim::dsl {

enum class Access : std::uint8_t { read_only, write_only, read_write };

// These three have the values of OpenCL C's CLK constants.
enum class Addressing : std::uint8_t {
    none = 0,
    clamp_to_edge = 2,
    clamp = 4,
    repeat = 6,
    mirrored_repeat = 8
};
enum class Filter : std::uint8_t { nearest = 0x10, linear = 0x20 };
enum class Coordinates : std::uint8_t { in_texels, normalized };

/// A parameter of a kernel, or a constant.
class Sampler {
public:
    explicit Sampler(detail::Handle handle) : handle_(handle) {}
    constexpr explicit Sampler(Addressing addressing, Filter filter = Filter::nearest,
                               Coordinates coordinates = Coordinates::in_texels)
        : bits_(static_cast<int>(addressing) | static_cast<int>(filter) | static_cast<int>(coordinates)) {}

    friend detail::Input operand_for(const Sampler& sampler, detail::Where where) {
        return {sampler.handle_, static_cast<long double>(sampler.bits_), {}, false, false, where};
    }

private:
    detail::Handle handle_;
    int bits_ = 0;
};

namespace detail {

enum class ImageShape : std::uint8_t {
    image1d,
    image1d_buffer,
    image1d_array,
    image2d,
    image2d_array,
    image3d
};

template <ImageShape shape, Access access>
class Image {
public:
    static constexpr unsigned coordinates = 1 + static_cast<unsigned>(shape) / 2;
    /// The coordinates of a texel, of which the layer of an array is the last.
    using Texel = As<VectorOf<int, coordinates>>;
    using Position = As<VectorOf<float, coordinates>>;

    explicit Image(Handle handle) : handle_(handle) {}

    Value<int> width(Where where = Where::current()) const { return size(1, where); }
    Value<int> height(Where where = Where::current()) const { return size(2, where); }
    /// The slices of a 3D image, or the layers of an array.
    Value<int> depth(Where where = Where::current()) const { return size(3, where); }

    friend Input operand_for(const Image& image, Where where) {
        return {image.handle_, 0, {}, false, false, where};
    }

private:
    /// The property is one of the ISA's ImageProperty.
    Value<int> size(int property, Where where) const {
        return Value<int>(
            emit("image_property", type_of<int>, {operand_for(*this, where), input(property, where)}, where));
    }

    Handle handle_;
};

/// The ISA's ColorType.
template <class T>
Input color_type(Where where) {
    const int integer = std::is_signed_v<T> ? 1 : 2;
    return input(std::is_floating_point_v<T> ? 0 : integer, where);
}

template <class T, ImageShape shape, Access access>
Value<vec<T, 4>> read_image(const Image<shape, access>& image, const Input& sampler, const Input& coordinates,
                            Where where) {
    static_assert(access != Access::write_only,
                  "stagesim: this image is write-only. Declare it Access::read_write.");
    return Value<vec<T, 4>>(emit("image_read", type_of<vec<T, 4>>,
                                 {operand_for(image, where), color_type<T>(where), sampler, coordinates},
                                 where));
}

} // namespace detail

template <Access access = Access::read_only>
using Image1D = detail::Image<detail::ImageShape::image1d, access>;
template <Access access = Access::read_only>
using Image1DBuffer = detail::Image<detail::ImageShape::image1d_buffer, access>;
template <Access access = Access::read_only>
using Image1DArray = detail::Image<detail::ImageShape::image1d_array, access>;
template <Access access = Access::read_only>
using Image2D = detail::Image<detail::ImageShape::image2d, access>;
template <Access access = Access::read_only>
using Image2DArray = detail::Image<detail::ImageShape::image2d_array, access>;
template <Access access = Access::read_only>
using Image3D = detail::Image<detail::ImageShape::image3d, access>;

// Coordinates in braces are integers. Floats, such as a Value<float2>, need a sampler.
#define STAGESIM_DEFINE(suffix, T)                                                                           \
    template <detail::ImageShape shape, Access access>                                                       \
    auto read_image##suffix(const detail::Image<shape, access>& image,                                       \
                            const typename detail::Image<shape, access>::Texel& texel,                       \
                            detail::Where where = detail::Where::current()) {                                \
        return detail::read_image<T>(image, detail::input(0, where), texel, where);                          \
    }                                                                                                        \
    template <detail::ImageShape shape>                                                                      \
    auto read_image##suffix(const detail::Image<shape, Access::read_only>& image, const Sampler& sampler,    \
                            const typename detail::Image<shape, Access::read_only>::Texel& texel,            \
                            detail::Where where = detail::Where::current()) {                                \
        return detail::read_image<T>(image, operand_for(sampler, where), texel, where);                      \
    }                                                                                                        \
    template <detail::ImageShape shape, detail::AnyValue V>                                                  \
        requires(detail::type_of<detail::TypeOf<V>>.is_float())                                              \
    auto read_image##suffix(const detail::Image<shape, Access::read_only>& image, const Sampler& sampler,    \
                            V&& position, detail::Where where = detail::Where::current()) {                  \
        const typename detail::Image<shape, Access::read_only>::Position converted(                          \
            std::forward<V>(position), where);                                                               \
        return detail::read_image<T>(image, operand_for(sampler, where), converted, where);                  \
    }                                                                                                        \
    template <detail::ImageShape shape, Access access>                                                       \
    void write_image##suffix(const detail::Image<shape, access>& image,                                      \
                             const typename detail::Image<shape, access>::Texel& texel,                      \
                             const detail::As<T##4>& color,                                                  \
                             detail::Where where = detail::Where::current()) {                               \
        static_assert(access != Access::read_only,                                                           \
                      "stagesim: this image is read-only. Declare it Access::write_only.");                  \
        detail::perform("image_write",                                                                       \
                        {operand_for(image, where), detail::color_type<T>(where), color, texel}, where);     \
    }
STAGESIM_DEFINE(f, float)
STAGESIM_DEFINE(i, int)
STAGESIM_DEFINE(ui, uint)
#undef STAGESIM_DEFINE

} // namespace stagesim::dsl
