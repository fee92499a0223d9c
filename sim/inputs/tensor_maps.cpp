#include "sim/inputs/tensor_maps.hpp"

#include "sim/inputs/scalar.hpp"
#include "sim/inputs/text.hpp"
#include "sim/inputs/untyped.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <fmt/format.h>
#include <limits>

namespace stagesim::sim::inputs {
namespace {

constexpr std::string_view tensor_prefix = "tensor:";

isa::NumberFormat format_of(const isa::ElementType& element) {
    using enum isa::NumberFormat;
    if (element.fields.size() != 1) {
        throw Error(fmt::format("a tensor holds numbers, and not {}: say which with type=, as in type=f16",
                                element.name));
    }
    const isa::Field& field = element.fields.front();
    switch (field.type) {
    case isa::Type::f16:
        return f16;
    case isa::Type::f32:
        return f32;
    case isa::Type::f64:
        return f64;
    case isa::Type::i16:
        return is_bfloat(element) ? bf16 : u16;
    case isa::Type::i32:
        return field.is_unsigned ? u32 : s32;
    case isa::Type::i64:
        return field.is_unsigned ? u64 : s64;
    default:
        return u8;
    }
}

/// The "name=value" parts after the buffer's name.
class TensorSettings {
public:
    explicit TensorSettings(std::span<const std::string_view> parts) {
        for (const std::string_view part : parts) {
            const std::size_t sign = part.find('=');
            if (sign == std::string_view::npos ||
                !values_.emplace(trim(part.substr(0, sign)), trim(part.substr(sign + 1))).second) {
                throw Error(fmt::format("'{}' needs a value, and may come only once", part));
            }
        }
    }

    std::optional<std::string_view> take(std::string_view name) {
        const auto entry = values_.extract(name);
        return entry ? std::optional(entry.mapped()) : std::nullopt;
    }

    /// Fills the list with the setting's numbers, and returns whether it was given.
    template <class Number>
    bool take_numbers(std::string_view name, std::span<Number> list) {
        const std::optional<std::string_view> text = take(name);
        const std::vector<std::string_view> words =
            text ? split(*text, ':') : std::vector<std::string_view>();
        if (text && words.size() != list.size()) {
            throw Error(fmt::format("{}= takes {} numbers, with colons between them", name, list.size()));
        }
        std::ranges::transform(words, list.begin(), [](std::string_view word) {
            return std::min<std::uint64_t>(parse_count(word), std::numeric_limits<Number>::max());
        });
        return text.has_value();
    }

    std::size_t dimensions() const {
        const auto sizes = values_.find("dims");
        const std::size_t count =
            sizes != values_.end() && values_.contains("box") ? split(sizes->second, ':').size() : 0;
        if (count == 0 || count > isa::TensorMap::most_dimensions) {
            throw Error("give dims= and box=, each with 1 to 5 numbers, as in tensor:in,dims=64:64,box=32:8");
        }
        return count;
    }

    void refuse_rest() const {
        if (!values_.empty()) {
            throw Error(fmt::format("a tensor map has no setting '{}': it takes dims, box, swizzle, strides, "
                                    "steps, type and fill",
                                    values_.begin()->first));
        }
    }

private:
    std::map<std::string_view, std::string_view> values_;
};

isa::TensorMap parse_map(TensorSettings settings, const isa::ElementType& of_buffer) {
    isa::TensorMap map;
    const std::size_t count = map.dimensions = settings.dimensions();
    const std::optional<std::string_view> type = settings.take("type");
    const std::optional<isa::ElementType> element = type ? find_element(*type) : of_buffer;
    if (!element) {
        throw Error("type= takes i8 to u64, f16, bf16, f32 or f64");
    }
    map.number = format_of(*element);
    settings.take_numbers("dims", std::span(map.sizes).first(count));
    settings.take_numbers("box", std::span(map.box).first(count));
    settings.take_numbers("steps", std::span(map.steps).first(count));
    settings.take_numbers("swizzle", std::span(&map.swizzle_bytes, 1));
    const bool has_strides = settings.take_numbers("strides", std::span(map.strides).subspan(1, count - 1));
    for (std::size_t dimension = 1; dimension < count && !has_strides; ++dimension) {
        map.strides[dimension] =
            map.sizes[dimension - 1] * (dimension == 1 ? element->bytes : map.strides[dimension - 1]);
    }
    const std::string_view filling = settings.take("fill").value_or("zero");
    if (filling != "zero" && filling != "nan") {
        throw Error("fill= takes zero or nan");
    }
    map.fills_with_nan = filling == "nan" ? 1 : 0;
    settings.refuse_rest();
    if (const std::string problem = isa::why_invalid(map); !problem.empty()) {
        throw Error(problem);
    }
    if (isa::has_short_swizzled_rows(map)) {
        throw Error(fmt::format(
            "a swizzled row must fill its {} bytes, and has {}: widen the box, or choose a smaller swizzle",
            map.swizzle_bytes, map.row_bytes()));
    }
    return map;
}

/// The part of "tensor:iota:f16:64,dims=..." before its settings, and the settings.
std::pair<std::string_view, std::vector<std::string_view>> split_argument(std::string_view text) {
    const std::string_view rest = trim(text).substr(tensor_prefix.size());
    const std::size_t end = std::min(rest.rfind(',', rest.find('=')), rest.size());
    return {trim(rest.substr(0, end)),
            end < rest.size() ? split(rest.substr(end + 1), ',') : std::vector<std::string_view>()};
}

const std::string* tensor_text(const Arguments& arguments, const std::string& name) {
    const auto given = arguments.find(name);
    const auto* const text =
        given != arguments.end() ? std::get_if<std::string>(&given->second.value()) : nullptr;
    return text != nullptr && trim(*text).starts_with(tensor_prefix) ? text : nullptr;
}

std::string own_tensor_name(const isa::Parameter& map) {
    return "tensor_of_" + map.name;
}

/// A kernel may reach a tensor only through its map. Then the argument gives contents in place of a buffer's
/// name, and they get a slot after the parameters'.
void add_own_tensors(Slots& slots, Arguments& arguments) {
    for (const isa::Parameter& slot : std::vector(slots.all)) {
        if (slot.default_argument.starts_with(tensor_prefix)) {
            arguments.try_emplace(slot.name, slot.default_argument);
        }
        const std::string* const text = tensor_text(arguments, slot.name);
        const std::string_view contents = text != nullptr ? split_argument(*text).first : "";
        if (const std::optional<isa::ElementType> element = element_of_contents(contents)) {
            slots.all.insert(
                slots.all.begin() + static_cast<std::ptrdiff_t>(slots.first_variable++),
                {.name = own_tensor_name(slot), .kind = isa::Parameter::Kind::buffer, .element = *element});
            arguments.try_emplace(own_tensor_name(slot), std::string(contents));
        }
    }
}

} // namespace

std::map<std::size_t, TensorArgument> take_tensor_maps(const isa::Program& program, Slots& slots,
                                                       Arguments& arguments) {
    add_own_tensors(slots, arguments);
    std::map<std::size_t, TensorArgument> maps;
    for (std::size_t position = 0; position < slots.all.size(); ++position) {
        const isa::Parameter& slot = slots.all[position];
        const std::string* const text = tensor_text(arguments, slot.name);
        if (text == nullptr) {
            if (!arguments.contains(slot.name) && position < slots.first_variable &&
                slot.element.name.ends_with("TensorMap")) {
                throw Error(fmt::format(
                    "{0} is a tensor map: describe it, as in {0}=tensor:BUFFER,dims=64:64,box=32:8",
                    slot.name));
            }
            continue;
        }
        try {
            if (slot.element.bytes != isa::TensorMap::bytes &&
                (slot.kind != isa::Parameter::Kind::buffer || slot.element.bytes > 1)) {
                throw Error(fmt::format("it takes {}, and no tensor map", slot.element.name));
            }
            const auto [tensor, settings] = split_argument(*text);
            const std::string name =
                arguments.contains(own_tensor_name(slot)) ? own_tensor_name(slot) : std::string(tensor);
            const std::size_t buffer = slot_position(program, slots.all, name);
            if (slots.all[buffer].kind != isa::Parameter::Kind::buffer) {
                throw Error(fmt::format("{} is no buffer, or was given none", tensor));
            }
            maps[position] = {parse_map(TensorSettings(settings), element_of(slots.all[buffer])), buffer};
        } catch (const Error& error) {
            throw Error(fmt::format("argument {}={}: {}", slot.name, *text, error.what()));
        }
        arguments.insert_or_assign(slot.name, fmt::format("zeros:u8:{}", isa::TensorMap::bytes));
    }
    return maps;
}

} // namespace stagesim::sim::inputs
