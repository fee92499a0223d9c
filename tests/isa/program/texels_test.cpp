#include "isa/program/image_text.hpp"
#include "isa/program/texels.hpp"
#include "tests/support/catch.hpp"

#include <bit>
#include <random>

namespace stagesim::isa::texels_test {
namespace {

using Four = std::array<std::uint32_t, 4>;

Four decoded(ImageFormat format, const Four& texel) {
    Four color{};
    decode_texels(format, {texel.data(), &texel[1], &texel[2], &texel[3]},
                  {color.data(), &color[1], &color[2], &color[3]}, 1);
    return color;
}

Four encoded(ImageFormat format, const Four& color) {
    Four texel{};
    encode_texel(format, color, std::as_writable_bytes(std::span(texel)));
    return texel;
}

Four floats(float red, float green, float blue, float alpha) {
    return std::bit_cast<Four>(std::array{red, green, blue, alpha});
}

} // namespace

TEST_CASE("each channel order gives the colour that the specification lists") {
    using enum ChannelOrder;
    const auto color_in = [](ChannelOrder order) {
        return decoded({order, ChannelType::half_float}, {0x4200'4000, 0x4500'4400});
    };
    CHECK(color_in(rgba) == floats(2, 3, 4, 5));
    CHECK(color_in(r) == floats(2, 0, 0, 1));
    CHECK(color_in(a) == floats(0, 0, 0, 2));
    CHECK(color_in(rg) == floats(2, 3, 0, 1));
    CHECK(color_in(ra) == floats(2, 0, 0, 3));
    CHECK(color_in(intensity) == floats(2, 2, 2, 2));
    CHECK(color_in(luminance) == floats(2, 2, 2, 1));
    CHECK(decoded({abgr, ChannelType::signed_int8}, {0x0403'02ff}) == Four{4, 3, 2, ~0U});
    CHECK(decoded({r, ChannelType::unsigned_int16}, {7}) == Four{7, 0, 0, 1});
    CHECK(encoded({srgba, ChannelType::unorm_int8}, floats(0.5F, 0, 2, 0.5F)) == Four{0x80ff'00bc});
}

TEST_CASE("in every format, a colour that was read is written back unchanged") {
    std::mt19937 engine(1);
    for (const ChannelOrderInfo& order : channel_orders) {
        for (const ChannelTypeInfo& type : channel_types) {
            const ImageFormat format{order.order, type.type};
            for (unsigned round = 0; round < 20 && is_supported(format); ++round) {
                // Without this bit of each half, no float is a NaN.
                const auto word = [&] {
                    return static_cast<std::uint32_t>(engine() & 0xbfff'bfff);
                };
                const Four color = decoded(format, {word(), word(), word(), word()});
                CAPTURE(order.name, type.name);
                REQUIRE(decoded(format, encoded(format, color)) == color);
            }
        }
    }
}

TEST_CASE("an image's text gives its layout, or says what is wrong") {
    const ImageText lines = parse_image("8x3:rg:unorm_int8:20:20:fill:1", {ImageShape::image1d_array});
    CHECK(lines.layout == ImageLayout{8, 1, 3, 20, 20, {ChannelOrder::rg, ChannelType::unorm_int8}});
    CHECK(texel_argument(lines) == "fill:28:1");
    CHECK(texel_at(lines.layout, 43) == std::array{1, 0, 2});
    CHECK(parse_image("4x2", {}).layout == dense_layout({}, 4, 2, 1));
    for (const auto& [text, remedy] : {std::pair{"", "like 64x32"},
                                       {"4x0", "like 64x32"},
                                       {"4x4x4", "like 64x32"},
                                       {"4:rgb:float", "channel order"},
                                       {"4:r", "unorm_int8"},
                                       {"4:bgra:float", "no bgra images"},
                                       {"4x4:r:float:12", "pitch"},
                                       {"2000000000x2000000000", "larger than memory"}}) {
        CHECK_THROWS_WITH(parse_image(text, {}), ContainsSubstring(remedy));
    }
    CHECK(sampler_text(parse_sampler("normalized,repeat,linear")) == "linear,repeat,normalized");
    CHECK_THROWS_WITH(parse_sampler("smooth"), ContainsSubstring("mirrored_repeat"));
}

} // namespace stagesim::isa::texels_test
