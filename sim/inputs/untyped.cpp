#include "sim/inputs/untyped.hpp"

#include "isa/program/builder.hpp"
#include "isa/program/packed_semantics.hpp"
#include "sim/inputs/npy.hpp"
#include "sim/inputs/scalar.hpp"
#include "sim/inputs/text.hpp"

#include <algorithm>
#include <cstring>

namespace stagesim::sim::inputs {
namespace {

bool describes_buffer(std::string_view text) {
    return text == "null" || text.find_first_of(":@") != std::string_view::npos ||
           extension_of(text) == ".npy";
}

isa::ElementType number_like(std::string_view text, isa::Type type) {
    const bool is_hexadecimal = text.find_first_of("xX") != std::string_view::npos;
    const bool is_fraction = text.find_first_of(is_hexadecimal ? ".pP" : ".eEn") != std::string_view::npos &&
                             text != "true" && text != "false";
    if (is_fraction && isa::size_of(type) >= isa::size_of(isa::Type::f32)) {
        return isa::element_type(type == isa::Type::i64 ? isa::Type::f64 : isa::Type::f32);
    }
    return isa::element_type(type, !text.starts_with('-'));
}

} // namespace

std::optional<isa::ElementType> find_element(std::string_view word) {
    using enum isa::Type;
    static const std::map<std::string_view, isa::Type> types{
        {"i8", i8},   {"u8", i8},   {"i16", i16}, {"u16", i16},  {"i32", i32}, {"u32", i32},
        {"i64", i64}, {"u64", i64}, {"f16", f16}, {"bf16", i16}, {"f32", f32}, {"f64", f64}};
    const auto found = types.find(word);
    if (found == types.end()) {
        return std::nullopt;
    }
    isa::ElementType element = isa::element_type(found->second, word.starts_with('u') || word == "bf16");
    element.name = word == "bf16" ? "bfloat16" : element.name;
    return element;
}

std::optional<isa::ElementType> element_of_contents(std::string_view text) {
    if (extension_of(text) == ".npy") {
        return element_of_npy(text);
    }
    for (const std::string_view word : split(text, ':')) {
        if (std::optional<isa::ElementType> element = find_element(word)) {
            return element;
        }
    }
    return std::nullopt;
}

bool is_bfloat(const isa::ElementType& element) {
    return element.name.ends_with("bfloat16");
}

Recipe as_bfloats(Recipe floats) {
    floats.bytes /= 2;
    if (floats.fill) {
        floats.fill = [fill = std::move(floats.fill)](std::span<std::byte> memory) {
            std::vector<std::uint32_t> words(memory.size() / sizeof(std::uint16_t));
            fill(std::as_writable_bytes(std::span(words)));
            for (std::size_t index = 0; index < words.size(); ++index) {
                const std::uint16_t bits = isa::semantics::rounded_to_bfloat(words[index]);
                std::memcpy(&memory[index * sizeof bits], &bits, sizeof bits);
            }
        };
    }
    return floats;
}

std::vector<std::size_t> take_types(const isa::Program& program, Slots& slots, const Arguments& arguments) {
    std::vector<std::size_t> numbers_given_buffers;
    for (std::size_t position = 0; program.is_compiled && position < slots.all.size(); ++position) {
        isa::Parameter& slot = slots.all[position];
        const auto given = arguments.find(slot.name);
        if (!slot.element.is_opaque || given == arguments.end() ||
            slot.kind == isa::Parameter::Kind::aggregate) {
            continue;
        }
        const auto* const text = std::get_if<std::string>(&given->second.value());
        const isa::Type type = slot.element.fields.front().type;
        if (slot.kind == isa::Parameter::Kind::scalar) {
            if (text != nullptr && !describes_buffer(*text)) {
                slot.element = number_like(trim(*text), type);
                continue;
            }
            if (type != isa::Type::i64 || slots.place(position) != nullptr) {
                continue;
            }
            slot.kind = isa::Parameter::Kind::buffer;
            slot.element = isa::element_type(isa::Type::i8, true);
            numbers_given_buffers.push_back(position);
        }
        if (text != nullptr) {
            slot.element = element_of_contents(*text).value_or(slot.element);
        }
    }
    return numbers_given_buffers;
}

} // namespace stagesim::sim::inputs
