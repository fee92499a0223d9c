#include "isa/program/image.hpp"
#include "tests/support/catch.hpp"

#include <stagesim/import.hpp>
#include <stagesim/matchers.hpp>
#include <stagesim/stagesim.hpp>

#include <bit>

namespace stagesim::textures_test {
namespace {

const Module& kernels() {
    static const Module compiled = import_module("textures.cu", {.text = R"(
__global__ void line(cudaTextureObject_t t, const float* x, float* out) { out[threadIdx.x] = tex1D<float>(t, x[threadIdx.x]); }
__global__ void shapes(cudaTextureObject_t t, float* out) {
    out[0] = tex2D<float>(t, 1.25f, 1.0f);
    out[1] = tex3D<float>(t, 1.0f, 1.0f, 1.0f);
    tex2DLayered(&out[2], t, 1.0f, 0.5f, 7);
    out[3] = tex1DLayered<float>(t, 1.5f, 1);
    out[4] = tex1Dfetch<float>(t, 1) + tex1Dfetch<float>(t, 2) + tex1Dfetch<float>(t, -1);
}
__global__ void each_its_own(const cudaTextureObject_t* t, float2* out) {
    out[threadIdx.x] = tex1D<float2>(t[threadIdx.x % 2], threadIdx.x / 2 * 9.0f);
}
__global__ void swap_channels(cudaTextureObject_t t, cudaSurfaceObject_t s) {
    const char2 texel = tex2D<char2>(t, threadIdx.x, threadIdx.y);
    const char2 beyond = surf2Dread<char2>(s, -2, 0, cudaBoundaryModeZero);
    surf2Dwrite(make_char2(texel.y + beyond.x, texel.x), s, 2 * threadIdx.x, threadIdx.y);
})"});
    return compiled;
}

/// The texels are 0, 256, 512 and 768.
std::vector<float> sampled(const std::string& sampler, const std::vector<float>& coordinates) {
    const std::vector<float> texels{0, 256, 512, 768};
    std::vector<float> out(coordinates.size());
    const Arguments arguments{
        {"t", texels}, {"t.layout", "4:r:float"}, {"t.sampler", sampler}, {"x", coordinates}, {"out", out}};
    CHECK_THAT(run(kernels().kernel("line"), arguments, {.launch = Launch::grid({1}, {out.size()})}),
               IsClean());
    return out;
}

} // namespace

TEST_CASE("a texture is addressed by its mode, and filtered with weights of eight bits") {
    using Floats = std::vector<float>;
    CHECK(sampled("nearest", {-3, 1.99F, 2, 9}) == Floats{0, 256, 512, 768});
    CHECK(sampled("linear", {0, 0.6F, 1.501F, 2.75F, 1e30F}) == Floats{0, 26, 256, 576, 768});
    CHECK(sampled("linear,clamp", {4, 5}) == Floats{384, 0});
    CHECK(sampled("linear,repeat,normalized", {0, 1.25F, -0.125F}) == Floats{384, 128, 768});
    CHECK(sampled("nearest,mirrored_repeat,normalized", {1.1F, -0.3F}) == Floats{768, 256});
    CHECK(sampled("nearest,repeat", {5}) == Floats{768});
}

TEST_CASE("textures have three dimensions, layers, and plain fetches") {
    std::vector<float> out(5);
    const Arguments arguments{{"t", "image:2x2x2:r:float:iota"}, {"t.sampler", "linear"}, {"out", out}};
    CHECK_THAT(run(kernels().kernel("shapes"), arguments, {.launch = Launch::grid({1}, {1})}), IsClean());
    CHECK(out == std::vector<float>{1.75F, 3.5F, 4.5F, 5, 1});
}

TEST_CASE("the lanes of a warp may read texture objects of different formats") {
    Session session;
    const auto texture = [&](isa::ChannelType type, std::uint64_t texels, isa::AddressMode mode) {
        isa::TextureDescriptor descriptor{texels, isa::dense_layout({isa::ChannelOrder::rg, type}, 1, 1, 1)};
        descriptor.samplers.fill(isa::make_sampler(false, mode, false));
        descriptor.border_color.fill(std::bit_cast<std::uint32_t>(-5.0F));
        return session.allocate(std::vector{descriptor}).address();
    };
    const std::vector objects{
        texture(isa::ChannelType::unorm_int8, session.allocate(std::vector<std::uint8_t>{255, 51}).address(),
                isa::AddressMode::clamp_to_edge),
        texture(isa::ChannelType::single_float, session.allocate(std::vector<float>{3, 4}).address(),
                isa::AddressMode::border)};
    std::vector<float> out(8);
    CHECK_THAT(session.launch(kernels().kernel("each_its_own"), Launch::grid({1}, {4}),
                              {{"t", objects}, {"out", out}}),
               IsClean());
    CHECK(out == std::vector<float>{1, 0.2F, 3, 4, 1, 0.2F, -5, -5});
}

TEST_CASE("a surface is written by bytes along x") {
    std::vector<std::int8_t> written(8);
    const Options options{.launch = Launch::grid({1}, {2, 2})};
    const std::string layout = "2x2:rg:signed_int8";
    const Arguments arguments{{"t", "image:" + layout + ":iota"}, {"s", written}, {"s.layout", layout}};
    CHECK_THAT(check(kernels().kernel("swap_channels"), arguments, options), IsClean());
    CHECK(written == std::vector<std::int8_t>{1, 0, 3, 2, 5, 4, 7, 6});
}

} // namespace stagesim::textures_test
