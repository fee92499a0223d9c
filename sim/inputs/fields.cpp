#include "sim/inputs/fields.hpp"

#include "sim/inputs/scalar.hpp"
#include "sim/inputs/slots.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace stagesim::sim::inputs {
namespace {

/// The path of the outermost array around a field, or else the field's own.
std::string_view member_path(std::string_view path) {
    return path.substr(0, path.find('['));
}

[[noreturn]] void refuse_member(const isa::Parameter& whole, std::string_view name) {
    std::vector<std::string> members;
    for (const std::string& path : whole.field_paths) {
        if (std::string member = whole.name + std::string(member_path(path));
            members.empty() || members.back() != member) {
            members.push_back(std::move(member));
        }
    }
    throw Error(
        fmt::format("{} has no member '{}': {}", whole.name, name,
                    members.empty() ? "give it whole" : fmt::format("it has {}", fmt::join(members, ", "))));
}

/// The scalars of a member, packed. An array of numbers takes what a buffer takes.
std::vector<std::byte> member_bytes(const std::string& name, const isa::ElementType& member,
                                    const Argument& argument) {
    const auto* const text = std::get_if<std::string>(&argument.value());
    isa::Parameter parameter{.name = name, .kind = isa::Parameter::Kind::aggregate, .element = member};
    if (is_uniform(member) &&
        (text == nullptr || text->find(':') != std::string::npos || text->ends_with(".npy"))) {
        parameter.kind = isa::Parameter::Kind::buffer;
        parameter.element = {
            type_name(member.fields[0]), isa::size_of(member.fields[0].type), {member.fields[0]}};
    }
    const Recipe recipe = given_recipe(parameter, argument);
    if (recipe.bytes != member.bytes || recipe.skipped != 0 || recipe.is_unwritten ||
        recipe.permission != memory::Permission::read_write) {
        throw Error(fmt::format("argument {}: it lies within its struct, and takes just {} values", name,
                                member.fields.size()));
    }
    std::vector<std::byte> bytes(member.bytes);
    std::ranges::copy(recipe.borrowed, bytes.begin());
    if (recipe.fill) {
        recipe.fill(bytes);
    }
    return bytes;
}

} // namespace

GivenFields::GivenFields(const isa::Parameter& whole, const Arguments& arguments)
    : whole_(whole), bits_(whole.field_paths.size()) {
    // Names are in order, so a part comes after its whole, and wins.
    for (const auto& [name, argument] : arguments) {
        if (name != whole.name && is_part_of(name, whole.name)) {
            take(name, argument);
        }
    }
}

void GivenFields::take(const std::string& name, const Argument& argument) {
    std::vector<std::size_t> positions;
    isa::ElementType member{.name = name};
    for (std::size_t position = 0; position < bits_.size(); ++position) {
        if (is_part_of(whole_.field_paths[position], std::string_view(name).substr(whole_.name.size()))) {
            positions.push_back(position);
            member.fields.push_back(whole_.element.fields[position]);
        }
    }
    if (positions.empty()) {
        refuse_member(whole_, name);
    }
    if (std::ranges::count(member.fields, isa::Type::pointer, &isa::Field::type) > 0) {
        throw Error(fmt::format("argument {}: it holds a pointer, so leave out {} and give each member", name,
                                whole_.name));
    }
    member = packed(member);
    const std::vector<std::byte> bytes = member_bytes(name, member, argument);
    for (std::size_t index = 0; index < positions.size(); ++index) {
        bits_[positions[index]] = load_field(bytes.data(), member.fields[index]);
    }
}

bool GivenFields::is_empty() const {
    return std::ranges::none_of(bits_,
                                [](const std::optional<std::uint64_t>& bits) { return bits.has_value(); });
}

std::vector<std::string> GivenFields::missing() const {
    std::vector<std::string> members;
    std::optional<std::string_view> last;
    for (std::size_t position = 0; position < bits_.size(); ++position) {
        const std::string& path = whole_.field_paths[position];
        if (bits_[position] || last == member_path(path)) {
            continue;
        }
        last = member_path(path);
        members.push_back(fmt::format("{}{}=<{}{}>", whole_.name, *last,
                                      type_name(whole_.element.fields[position]),
                                      *last == path ? "" : ",..."));
    }
    return members;
}

Recipe GivenFields::over(Recipe base) const {
    if (is_empty()) {
        return base;
    }
    if (whole_.kind == isa::Parameter::Kind::scalar) {
        return {.bits = *bits_.front()};
    }
    base.bytes = whole_.element.bytes;
    base.fill = [fill = std::move(base.fill), fields = whole_.element.fields,
                 bits = bits_](std::span<std::byte> memory) {
        if (fill) {
            fill(memory);
        }
        for (std::size_t position = 0; position < bits.size(); ++position) {
            if (bits[position]) {
                store_field(memory.data(), fields[position], *bits[position]);
            }
        }
    };
    return base;
}

} // namespace stagesim::sim::inputs
