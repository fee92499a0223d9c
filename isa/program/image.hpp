#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

// OpenCL's images and samplers, and CUDA's texture and surface objects, as a host describes them. The texels
// lie in an ordinary allocation, so every check of memory applies to them.
namespace stagesim::isa {

/// The channels of a texel in the order of memory, with OpenCL's values. CUDA has `r`, `rg` and `rgba`.
enum class ChannelOrder : std::uint32_t {
    r = 0x10B0,
    a = 0x10B1,
    rg = 0x10B2,
    ra = 0x10B3,
    rgba = 0x10B5,
    bgra = 0x10B6,
    argb = 0x10B7,
    intensity = 0x10B8,
    luminance = 0x10B9,
    depth = 0x10BD,
    srgba = 0x10C1,
    sbgra = 0x10C2,
    abgr = 0x10C3,
};

/// How a channel is stored, with OpenCL's values. CUDA's `cudaReadModeNormalizedFloat` makes an integer a
/// norm.
enum class ChannelType : std::uint32_t {
    snorm_int8 = 0x10D0,
    snorm_int16 = 0x10D1,
    unorm_int8 = 0x10D2,
    unorm_int16 = 0x10D3,
    signed_int8 = 0x10D7,
    signed_int16 = 0x10D8,
    signed_int32 = 0x10D9,
    unsigned_int8 = 0x10DA,
    unsigned_int16 = 0x10DB,
    unsigned_int32 = 0x10DC,
    half_float = 0x10DD,
    single_float = 0x10DE,
};

/// What a kernel reads from a channel and writes to it.
enum class ColorType : std::uint8_t { floating, signed_integer, unsigned_integer };

struct ChannelOrderInfo {
    ChannelOrder order;
    std::string_view name;
    /// A letter for each channel in memory. `i` stands for all four of a colour, and `l` for all but alpha.
    std::string_view channels;
    /// Red, green and blue are stored with the sRGB curve.
    bool is_srgb = false;
};

struct ChannelTypeInfo {
    ChannelType type;
    std::string_view name;
    std::uint32_t bytes;
    ColorType color;
    /// The stored number is an integer with a sign.
    bool is_signed = false;
    /// The stored integers stand for the floats up to 1.
    bool is_normalized = false;
};

inline constexpr std::array<ChannelOrderInfo, 13> channel_orders{{
    {ChannelOrder::rgba, "rgba", "rgba"},
    {ChannelOrder::r, "r", "r"},
    {ChannelOrder::rg, "rg", "rg"},
    {ChannelOrder::bgra, "bgra", "bgra"},
    {ChannelOrder::argb, "argb", "argb"},
    {ChannelOrder::abgr, "abgr", "abgr"},
    {ChannelOrder::a, "a", "a"},
    {ChannelOrder::ra, "ra", "ra"},
    {ChannelOrder::intensity, "intensity", "i"},
    {ChannelOrder::luminance, "luminance", "l"},
    {ChannelOrder::depth, "depth", "r"},
    {ChannelOrder::srgba, "srgba", "rgba", true},
    {ChannelOrder::sbgra, "sbgra", "bgra", true},
}};

inline constexpr std::array<ChannelTypeInfo, 12> channel_types{{
    {ChannelType::single_float, "float", 4, ColorType::floating},
    {ChannelType::unorm_int8, "unorm_int8", 1, ColorType::floating, false, true},
    {ChannelType::unorm_int16, "unorm_int16", 2, ColorType::floating, false, true},
    {ChannelType::half_float, "half_float", 2, ColorType::floating},
    {ChannelType::snorm_int8, "snorm_int8", 1, ColorType::floating, true, true},
    {ChannelType::snorm_int16, "snorm_int16", 2, ColorType::floating, true, true},
    {ChannelType::signed_int32, "signed_int32", 4, ColorType::signed_integer, true},
    {ChannelType::signed_int8, "signed_int8", 1, ColorType::signed_integer, true},
    {ChannelType::signed_int16, "signed_int16", 2, ColorType::signed_integer, true},
    {ChannelType::unsigned_int32, "unsigned_int32", 4, ColorType::unsigned_integer},
    {ChannelType::unsigned_int8, "unsigned_int8", 1, ColorType::unsigned_integer},
    {ChannelType::unsigned_int16, "unsigned_int16", 2, ColorType::unsigned_integer},
}};

struct ImageFormat {
    ChannelOrder order = ChannelOrder::rgba;
    ChannelType type = ChannelType::single_float;

    bool operator==(const ImageFormat&) const = default;
};

/// Whether the order and the type are among those above, and OpenCL allows them together.
bool is_supported(ImageFormat format);

// These need a supported format.
const ChannelOrderInfo& info(ChannelOrder order);
const ChannelTypeInfo& info(ChannelType type);
std::uint32_t texel_bytes(ImageFormat format);
/// Stores a colour in a texel, as `write_image` does. Its components are the bits of floats or of integers.
void encode_texel(ImageFormat format, const std::array<std::uint32_t, 4>& color, std::span<std::byte> texel);

/// What a coordinate outside the image gives, with the values of OpenCL C's CLK_ADDRESS constants.
enum class AddressMode : std::uint32_t {
    /// The kernel promises that there is none.
    none = 0,
    /// CUDA's `cudaAddressModeClamp`.
    clamp_to_edge = 2,
    /// OpenCL's CLK_ADDRESS_CLAMP, and CUDA's `cudaAddressModeBorder`.
    border = 4,
    /// CUDA's `cudaAddressModeWrap`. Like the next, it needs normalised coordinates, and else clamps to the
    /// edge.
    repeat = 6,
    mirrored_repeat = 8,
};

/// A sampler is an integer, with the bits of a `sampler_t` constant in OpenCL C.
namespace sampler_bits {
inline constexpr std::uint32_t normalized = 0x1;
inline constexpr std::uint32_t address_mode = 0xE;
inline constexpr std::uint32_t nearest = 0x10;
inline constexpr std::uint32_t linear = 0x20;
} // namespace sampler_bits

constexpr std::uint32_t make_sampler(bool is_normalized, AddressMode mode, bool is_linear) {
    return (is_normalized ? sampler_bits::normalized : 0) | static_cast<std::uint32_t>(mode) |
           (is_linear ? sampler_bits::linear : sampler_bits::nearest);
}

/// The size and the format of an image. Texel (x, y, z) lies `x * texel_bytes + y * row_pitch + z *
/// slice_pitch` bytes after the first. The layers of an array, of 1D images too, count along z.
struct ImageLayout {
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    std::uint32_t depth = 1;
    std::uint32_t row_pitch = 0;
    std::uint64_t slice_pitch = 0;
    ImageFormat format;

    bool operator==(const ImageLayout&) const = default;
};

/// The layout with no gaps between rows or slices.
ImageLayout dense_layout(ImageFormat format, std::uint32_t width, std::uint32_t height, std::uint32_t depth);

/// Whether the image has texels, a supported format, and rows and slices that do not overlap.
bool is_usable(const ImageLayout& layout);
/// The distance from the start of a usable image's first texel to the end of its last.
std::uint64_t image_bytes(const ImageLayout& layout);
/// The x, y and z of the texel that holds a byte of a usable image.
std::array<std::int32_t, 3> texel_at(const ImageLayout& layout, std::uint64_t offset);

/// A CUDA texture or surface object is the device address of one of these.
struct TextureDescriptor {
    /// The device address of the first texel.
    std::uint64_t texels = 0;
    ImageLayout layout;
    /// One for each of x, y and z, since CUDA gives each its own address mode. A surface has no use for them.
    std::array<std::uint32_t, 3> samplers{};
    std::uint32_t unused = 0;
    /// The bits of the four floats or integers that AddressMode::border gives.
    std::array<std::uint32_t, 4> border_color{};
};

enum class ImageShape : std::uint8_t {
    image1d,
    image1d_buffer,
    image1d_array,
    image2d,
    image2d_array,
    image3d
};
enum class ImageAccess : std::uint8_t { read_only, write_only, read_write };

/// The type of an image parameter.
struct ImageType {
    ImageShape shape = ImageShape::image2d;
    ImageAccess access = ImageAccess::read_only;
    /// What the kernel first reads from it or writes to it, which suggests a format where none is given.
    std::optional<ColorType> color;

    bool operator==(const ImageType&) const = default;
};

} // namespace stagesim::isa
