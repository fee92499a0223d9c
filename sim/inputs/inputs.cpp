#include "sim/inputs/inputs.hpp"

#include "isa/program/setting_names.hpp"
#include "sim/inputs/recipe_book.hpp"
#include "sim/inputs/scalar.hpp"
#include "sim/inputs/tensor_maps.hpp"
#include "sim/inputs/untyped.hpp"
#include "sim/launch/validate.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace stagesim::sim::inputs {
namespace {

isa::Array label_for(const isa::Parameter& slot) {
    const bool is_buffer = slot.kind == isa::Parameter::Kind::buffer;
    return {.name = slot.name,
            .space = is_buffer ? isa::Space::global : isa::Space::constant,
            .element = slot.element,
            .shape = {0}};
}

Arguments spelled_as_slots(const isa::Program& program, const Arguments& arguments) {
    Arguments spelled;
    for (const auto& [name, argument] : arguments) {
        if (const auto [entry, is_new] = spelled.emplace(slot_spelling(program, name), argument); !is_new) {
            throw Error(fmt::format("{} is given twice: keep one", entry->first));
        }
    }
    return spelled;
}

} // namespace

Inputs::Inputs(const isa::Program& program, const Launch& launch, const Arguments& arguments,
               const Limits& limits, const LaunchFile* launch_file, std::shared_ptr<launch::Context> context,
               DynamicSize dynamic_size)
    : context_(context ? std::move(context) : std::make_shared<launch::Context>()),
      slots_(program, spelled_as_slots(program, arguments)),
      invocation_{.launch = launch::with_required_clusters(launch, program), .memory = &context_->memory} {
    launch::validate(launch, limits);
    invocation_.variables = context_->bind_variables(program, limits);
    for (VariablePlace& place : slots_.places) {
        place.has_value = !program.arrays[place.array].is_set_by_host ||
                          context_->set_variables.contains(invocation_.variables.at(place.array));
    }
    Arguments spelled = spelled_as_slots(program, arguments);
    const std::vector<std::size_t> numbers_given_buffers = take_types(program, slots_, spelled);
    const std::map<std::size_t, TensorArgument> tensor_maps = take_tensor_maps(program, slots_, spelled);
    bindings_.resize(slots_.all.size());
    views_.resize(slots_.all.size());
    const std::map<std::size_t, ImageArgument> images = take_images(slots_, launch, spelled);
    const std::vector<Recipe> recipes = choose_recipes(program, slots_, launch, spelled, launch_file);
    refuse_excess(recipes, limits);
    for (std::size_t slot = 0; slot < recipes.size(); ++slot) {
        bind_slot(program, slot, recipes[slot]);
    }
    borrow_caller_memory(recipes);
    bind_aliases(program, recipes);
    for (const auto& [slot, image] : images) {
        bind_image(slot, image);
    }
    for (std::size_t slot = slots_.first_variable; slot < recipes.size(); ++slot) {
        set_variable(program, slot, recipes[slot]);
    }
    for (const std::size_t slot : numbers_given_buffers) {
        bindings_[slot].bits = bindings_[slot].address;
    }
    for (const auto& [slot, tensor] : tensor_maps) {
        isa::TensorMap map = tensor.map;
        map.address = bindings_[tensor.buffer].address;
        std::memcpy(bytes(slot).data(), &map, sizeof map);
    }
    if (program.is_compiled) {
        notes_.emplace_back(
            "The kernel is checked as compiled: what its compiler has removed or reordered is not seen.");
    }
    std::size_t slot = 0;
    for (const isa::Parameter& parameter : program.parameters) {
        const bool has_members = is_given_by_members(parameter, spelled);
        invocation_.arguments.push_back(has_members ? assemble_struct(parameter, slot) : bindings_[slot]);
        slot += has_members ? parameter.members.size() : 1;
    }
    note_numbers(recipes);
    note_dynamic_array(program, dynamic_size);
}

std::span<std::byte> Inputs::bytes(std::size_t slot) const {
    const std::span<std::byte> rest = context_->memory.bytes_from(views_[slot].address);
    return rest.first(std::min<std::uint64_t>(rest.size(), views_[slot].bytes));
}

bool Inputs::is_as_made_up(std::size_t slot) const {
    const auto buffer = std::ranges::find(left_out_, views_[slot].address, &LeftOut::address);
    if (buffer == left_out_.end()) {
        return false;
    }
    memory::DeviceMemory scratch;
    LeftOut copy = *buffer;
    copy.address = scratch.allocate(0, {});
    make_up(scratch, copy, bytes(slot).size(), Contents::counting);
    return std::ranges::equal(bytes(slot), scratch.bytes_from(copy.address));
}

void Inputs::keep_variables() {
    for (const auto& [array, earlier] : earlier_values_) {
        if (earlier->may_stay_changed) {
            earlier->bytes.clear();
            context_->set_variables.insert(earlier->address);
        }
    }
}

void Inputs::PutBack::operator()(EarlierValue* value) const {
    const std::unique_ptr<EarlierValue> owned(value);
    std::ranges::copy(owned->bytes, context->memory.bytes_from(owned->address).begin());
}

bool Inputs::lies_in_variable(std::size_t slot) const {
    return is_variable(slot) && !slots_.place(slot)->is_pointer;
}

std::uint64_t Inputs::own(std::uint64_t address) {
    allocations_.emplace_back(context_->memory.find(address), Free{context_});
    return address;
}

/// Checks the total size against the limit before any memory is allocated or filled.
void Inputs::refuse_excess(const std::vector<Recipe>& recipes, const Limits& limits) const {
    std::uint64_t room =
        limits.buffer_bytes - std::min(context_->memory.allocated_bytes(), limits.buffer_bytes);
    for (std::size_t slot = 0; slot < recipes.size(); ++slot) {
        const std::uint64_t bytes = lies_in_variable(slot) ? 0 : recipes[slot].bytes;
        if (bytes > room) {
            launch::refuse_buffer_size(slots_.all[slot].name, bytes, limits);
        }
        room -= bytes;
    }
}

void Inputs::bind_slot(const isa::Program& program, std::size_t slot, const Recipe& recipe) {
    memory::DeviceMemory& memory = context_->memory;
    const isa::Parameter& parameter = slots_.all[slot];
    launch::Binding& binding = bindings_[slot];
    binding.bits = recipe.bits;
    if (is_variable(slot)) {
        const isa::ArrayId array = slots_.place(slot)->array;
        const std::uint64_t address = invocation_.variables.at(array) + parameter.offset;
        if (lies_in_variable(slot)) {
            binding.address = address;
            const bool is_array = parameter.kind == isa::Parameter::Kind::buffer;
            views_[slot] = {address, is_array ? program.arrays[array].bytes : parameter.element.bytes};
            return;
        }
        if (recipe.keeps_value) {
            std::memcpy(&binding.address, memory.bytes_from(address).data(), sizeof binding.address);
            views_[slot].address = binding.address;
            return;
        }
    }
    if (parameter.kind == isa::Parameter::Kind::local_buffer) {
        binding.local_bytes = recipe.bytes;
        if (recipe.is_left_out) {
            left_out_.push_back(
                {parameter.name, element_of(parameter), isa::base_address(parameter.array), slot, true});
        }
        return;
    }
    if (parameter.kind == isa::Parameter::Kind::scalar || !recipe.borrowed.empty() ||
        !recipe.target.empty()) {
        return;
    }
    binding.address =
        recipe.address ? *recipe.address : own(memory.allocate(recipe.bytes, label_for(parameter)));
    views_[slot].address = binding.address;
    if (recipe.is_left_out) {
        left_out_.push_back({parameter.name, element_of(parameter), binding.address, slot});
        make_up(memory, left_out_.back(), recipe.bytes, Contents::counting);
    } else if (recipe.fill && recipe.bytes != 0) {
        recipe.fill(bytes(slot));
    }
    if (!recipe.address) {
        memory.find(binding.address)->permission = recipe.permission;
    }
    if (recipe.is_unwritten) {
        memory.track_unwritten_bytes(binding.address);
    }
    skip_elements(slot, slot, recipe.skipped);
}

/// Adds the layout to a slot that is bound to its texels.
void Inputs::bind_image(std::size_t slot, const ImageArgument& image) {
    memory::DeviceMemory& memory = context_->memory;
    const isa::Parameter& parameter = slots_.all[slot];
    launch::Binding& binding = bindings_[slot];
    const std::uint64_t given_bytes = std::min(memory.bytes_from(binding.address).size(), bytes(slot).size());
    if (given_bytes < isa::image_bytes(image.layout)) {
        throw Error(
            fmt::format("argument {}: an image of this size and format takes {} bytes, but {} were given",
                        parameter.name, isa::image_bytes(image.layout), given_bytes));
    }
    binding.image = image.layout;
    binding.is_made_up_image = image.is_left_out;
    if (image.is_left_out) {
        left_out_.push_back({parameter.name, parameter.element, binding.address, slot, false, true});
        make_up(memory, left_out_.back(), given_bytes, Contents::counting);
    }
    if (image.sampler) {
        isa::TextureDescriptor descriptor{binding.address, image.layout};
        descriptor.samplers.fill(*image.sampler);
        binding.bits =
            own(memory.allocate(sizeof descriptor, label_for({.name = "the descriptor of " + parameter.name,
                                                              .kind = isa::Parameter::Kind::buffer,
                                                              .element = element_of({})})));
        std::memcpy(memory.bytes_from(binding.bits).data(), &descriptor, sizeof descriptor);
    }
}

void Inputs::set_variable(const isa::Program& program, std::size_t slot, const Recipe& recipe) {
    if (recipe.keeps_value && !recipe.fill) {
        return;
    }
    const isa::Parameter& parameter = slots_.all[slot];
    const VariablePlace& place = *slots_.place(slot);
    const std::uint64_t address = invocation_.variables.at(place.array);
    const std::span<std::byte> whole = context_->memory.bytes_from(address);
    auto& earlier = earlier_values_[place.array];
    if (!earlier) {
        earlier = {new EarlierValue{address, {whole.begin(), whole.end()}}, PutBack{context_}};
    }
    if (place.is_pointer) {
        std::memcpy(&whole[parameter.offset], &bindings_[slot].address, sizeof(std::uint64_t));
        earlier->may_stay_changed &= recipe.address.has_value();
    } else if (parameter.kind == isa::Parameter::Kind::scalar) {
        store_field(&whole[parameter.offset], parameter.element.fields.front(), recipe.bits);
    } else if (recipe.is_left_out) {
        left_out_.push_back({parameter.name, element_of(parameter), address, slot, false, true});
        make_up(context_->memory, left_out_.back(), whole.size(), Contents::counting);
        earlier->may_stay_changed = program.arrays[place.array].space == isa::Space::global;
    } else {
        const std::span<std::byte> given = whole.subspan(parameter.offset, recipe.bytes);
        if (!recipe.keeps_value) {
            std::ranges::fill(given, std::byte{0});
        }
        if (recipe.fill && !given.empty()) {
            recipe.fill(given);
        }
    }
}

/// Spans that overlap become one allocation, so that an access through one can race with one through another.
void Inputs::borrow_caller_memory(const std::vector<Recipe>& recipes) {
    std::multimap<std::byte*, std::size_t> slots_by_start;
    for (std::size_t slot = 0; slot < recipes.size(); ++slot) {
        if (!recipes[slot].borrowed.empty()) {
            slots_by_start.emplace(recipes[slot].borrowed.data(), slot);
        }
    }
    const auto end_of = [&](std::size_t slot) {
        return std::to_address(recipes[slot].borrowed.end());
    };
    // Allocations are made in the order of the slots, so that no address depends on where the host's memory
    // lies.
    std::map<std::size_t, std::pair<std::span<std::byte>, std::vector<std::size_t>>> unions_by_first_slot;
    for (auto next = slots_by_start.begin(); next != slots_by_start.end();) {
        std::byte* const begin = next->first;
        std::byte* end = end_of(next->second);
        std::vector<std::size_t> sharers;
        for (; next != slots_by_start.end() && std::less<>()(next->first, end); ++next) {
            end = std::max(end, end_of(next->second), std::less<>());
            sharers.push_back(next->second);
        }
        unions_by_first_slot[std::ranges::min(sharers)] = {{begin, end}, sharers};
    }
    for (const auto& [first_slot, joined] : unions_by_first_slot) {
        const auto& [whole, sharers] = joined;
        const std::uint64_t address = own(context_->memory.borrow(whole, label_for(slots_.all[first_slot])));
        for (const std::size_t slot : sharers) {
            bindings_[slot].address = address + (recipes[slot].borrowed.data() - whole.data());
            views_[slot] = {bindings_[slot].address, recipes[slot].borrowed.size()};
        }
    }
}

void Inputs::bind_aliases(const isa::Program& program, const std::vector<Recipe>& recipes) {
    std::map<std::size_t, std::size_t> targets;
    for (std::size_t slot = 0; slot < recipes.size(); ++slot) {
        if (recipes[slot].target.empty()) {
            continue;
        }
        const std::size_t target = targets[slot] = slot_position(program, slots_.all, recipes[slot].target);
        if (slots_.all[target].kind != isa::Parameter::Kind::buffer && !is_variable(target)) {
            throw Error(fmt::format(
                "argument {}: {} is no buffer in global or constant memory, so nothing can point into it",
                slots_.all[slot].name, recipes[slot].target));
        }
    }
    while (!targets.empty()) {
        const auto ready =
            std::ranges::find_if(targets, [&](const auto& entry) { return !targets.contains(entry.second); });
        if (ready == targets.end()) {
            throw Error(
                fmt::format("argument {}: its pointers lead in a circle, so give one of them a buffer",
                            slots_.all[targets.begin()->first].name));
        }
        const auto [slot, target] = *ready;
        bindings_[slot].address = bindings_[target].address;
        views_[slot] = views_[target];
        skip_elements(slot, target, recipes[slot].skipped);
        targets.erase(ready);
    }
}

/// Moves the slot's pointer by so many of the elements that `counted_slot` points to.
void Inputs::skip_elements(std::size_t slot, std::size_t counted_slot, std::int64_t count) {
    if (count == 0) {
        return;
    }
    std::uint64_t& address = bindings_[slot].address;
    const std::string& name = slots_.all[slot].name;
    const memory::Allocation* const allocation = context_->memory.find(address);
    if (allocation == nullptr) {
        throw Error(fmt::format("argument {}: a null pointer has no elements to skip", name));
    }
    const std::int64_t element_bytes = element_of(slots_.all[counted_slot]).bytes;
    const std::int64_t index = isa::offset_of(address) / element_bytes + count;
    const bool can_grow = std::ranges::count(left_out_, allocation->address(), &LeftOut::address) > 0;
    const std::int64_t elements = std::ssize(allocation->bytes) / element_bytes;
    if (index < 0 ||
        index > (can_grow ? static_cast<std::int64_t>(isa::largest_array) / element_bytes : elements)) {
        throw Error(fmt::format("argument {}: it points to element {} of {}, which has {}: give a smaller "
                                "offset, or a larger buffer",
                                name, index, allocation->label.name, elements));
    }
    address += count * element_bytes;
}

launch::Binding Inputs::assemble_struct(const isa::Parameter& parameter, std::size_t first_slot) {
    const std::uint64_t address =
        own(context_->memory.allocate(parameter.element.bytes, label_for(parameter)));
    const std::span<std::byte> whole = context_->memory.bytes_from(address);
    for (std::size_t slot = first_slot; slot < first_slot + parameter.members.size(); ++slot) {
        const isa::Parameter& member = slots_.all[slot];
        std::byte* const place = &whole[member.offset];
        if (parameter.members[slot - first_slot].kind != member.kind) {
            // A number that was given as a texture object.
            std::memcpy(place, &bindings_[slot].bits, sizeof(std::uint64_t));
        } else if (member.kind == isa::Parameter::Kind::buffer) {
            std::memcpy(place, &bindings_[slot].address, sizeof(std::uint64_t));
        } else if (member.kind == isa::Parameter::Kind::scalar) {
            store_field(place, member.element.fields.front(), bindings_[slot].bits);
        } else {
            std::ranges::copy(bytes(slot).first(member.element.bytes), place);
        }
    }
    return {.address = address};
}

void Inputs::note_numbers(const std::vector<Recipe>& recipes) {
    // The sizes in a struct come early, and a long table in one holds none.
    constexpr std::size_t most_fields = 16;
    const auto note = [&](std::string name, const isa::Field& field, std::uint64_t bits) {
        if (isa::is_integer(field.type) &&
            isa::sign_extend(bits, field.is_unsigned ? isa::Type::i64 : field.type) > 0) {
            numbers_.emplace_back(std::move(name), bits);
        }
    };
    for (std::size_t slot = 0; slot < recipes.size(); ++slot) {
        const isa::Parameter& parameter = slots_.all[slot];
        const std::vector<isa::Field>& fields = parameter.element.fields;
        if (parameter.kind == isa::Parameter::Kind::scalar) {
            note(parameter.name, fields.front(),
                 is_variable(slot) ? load_field(bytes(slot).data(), fields.front()) : recipes[slot].bits);
            continue;
        }
        for (std::size_t index = 0; index < std::min(parameter.field_paths.size(), most_fields); ++index) {
            note(parameter.name + parameter.field_paths[index], fields[index],
                 load_field(bytes(slot).data(), fields[index]));
        }
    }
}

void Inputs::note_dynamic_array(const isa::Program& program, DynamicSize dynamic_size) {
    const auto array =
        std::ranges::find(program.arrays, isa::Array::Storage::dynamic_local, &isa::Array::storage);
    if (array == program.arrays.end() || invocation_.launch.dynamic_local_bytes != 0) {
        return;
    }
    if (dynamic_size == DynamicSize::given) {
        notes_.push_back(fmt::format("{} is empty: give its size with {}.", array->name,
                                     isa::name_of(isa::Setting::dynamic_local_bytes)));
        return;
    }
    invocation_.launch.dynamic_local_bytes = default_local_bytes;
    left_out_.push_back({array->name, element_of({.element = array->element}),
                         isa::base_address(array - program.arrays.begin()), slots_.all.size(), true});
}

} // namespace stagesim::sim::inputs
