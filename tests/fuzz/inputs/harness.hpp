#pragma once

#include "tests/sim/inputs/signature.hpp"

#include <stagesim/error.hpp>

namespace stagesim::tests {

inline constexpr Limits fuzzing_limits{.buffer_bytes = 1 << 14};

/// Gives `parse` the input after its first byte, which picks the parameter. Only an Error may come of it.
template <class Parse>
int fuzz(const std::uint8_t* data, std::size_t size, Parse parse) {
    const std::array elements{
        char_type,   uint_type,   half_type,  float_type, isa::element_type(isa::Type::i64),
        float2_type, float3_type, tagged_type};
    constexpr std::array kinds{Kind::buffer, Kind::aggregate, Kind::local_buffer, Kind::scalar};
    if (size == 0) {
        return 0;
    }
    const isa::ElementType& element = elements[data[0] % elements.size()];
    const Kind kind = kinds[data[0] / elements.size() % kinds.size()];
    try {
        parse(signature(
                  {{"a", element.fields.size() > 1 && kind == Kind::scalar ? Kind::buffer : kind, element}}),
              std::string(data + 1, data + size));
    } catch (const Error&) {
        return 0;
    }
    return 0;
}

} // namespace stagesim::tests
