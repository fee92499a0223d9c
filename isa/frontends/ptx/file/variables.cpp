#include "isa/frontends/ptx/file/variables.hpp"

#include "isa/frontends/ptx/translation.hpp"
#include "isa/program/evaluate.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cstring>
#include <fmt/format.h>

namespace stagesim::isa::ptx {
namespace {

/// Of variables whose initial values hold each other's addresses.
constexpr unsigned longest_chain = 256;

Space space_of(const Variable& variable) {
    if (variable.space == "shared") {
        return Space::local;
    }
    if (variable.space == "global" || variable.space == "const") {
        return variable.space == "global" ? Space::global : Space::constant;
    }
    return Space::private_memory;
}

/// The name after the last "::".
std::string last_part(const std::string& name) {
    const std::size_t colons = name.rfind("::");
    return colons == std::string::npos ? name : name.substr(colons + 2);
}

std::string demangled(const std::string& symbol) {
    // A short name such as "f" would be taken for a type.
    return symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
}

} // namespace

std::string source_name(const std::string& symbol) {
    std::string name = demangled(symbol);
    if (name.starts_with("void ")) {
        name.erase(0, name.find(' ') + 1);
    }
    for (int open = 0; name.ends_with(')') || (open > 0 && !name.empty()); name.pop_back()) {
        open += (name.back() == ')' ? 1 : 0) - (name.back() == '(' ? 1 : 0);
    }
    return name;
}

ElementType element_of(const Variable& variable) {
    const std::optional<DataType> type =
        variable.type == "f16x2" ? DataType{Type::i32} : find_data_type(variable.type);
    if (!type || type->type == Type::predicate) {
        throw Error(
            fmt::format("'{}' has the type '.{}', which is not supported", variable.name, variable.type));
    }
    ElementType element = element_type(type->type, is_integer(type->type) && !type->is_signed);
    element.is_opaque = variable.type.starts_with('b');
    return element;
}

std::optional<Value> Variables::find(const std::string& name) {
    if (const auto variable = file_.variables.find(name); variable != file_.variables.end()) {
        return address_of(variable->second);
    }
    return std::nullopt;
}

Value Variables::make_dynamic(Array array) {
    // All such declarations name the same memory.
    const std::vector<Array>& arrays = builder_.program().arrays;
    const auto earlier = std::ranges::find(arrays, Array::Storage::dynamic_local, &Array::storage);
    array.storage = Array::Storage::dynamic_local;
    return earlier != arrays.end() ? Value::address(earlier - arrays.begin())
                                   : builder_.add_array(std::move(array));
}

Value Variables::address_of(const Variable& variable) {
    if (const auto known = addresses_.find(&variable); known != addresses_.end()) {
        return known->second;
    }
    Array array{.name = last_part(demangled(variable.name)),
                .space = space_of(variable),
                .element = element_of(variable),
                .symbol = variable.name,
                .location = builder_.location()};
    const std::uint64_t count = variable.count == 0 ? variable.initial.size() : variable.count.value_or(1);
    array.shape.assign(variable.count ? 1 : 0, count);
    array.bytes = count * array.element.bytes;
    array.alignment = std::max<std::uint32_t>(variable.alignment, array.element.bytes);
    if (!std::has_single_bit(array.alignment) || array.bytes > largest_array ||
        variable.initial.size() > count || (!variable.initial.empty() && !is_in_device_memory(array))) {
        throw Error(fmt::format("'{}' has an impossible size, alignment or initial value", variable.name));
    }
    if (builder_.program().arrays.size() >= most_arrays) {
        throw Error(
            fmt::format("the kernel has more than {} variables and parameters of calls", most_arrays));
    }
    if (array.space == Space::private_memory) {
        return builder_.add_array(std::move(array));
    }
    if (array.space == Space::local) {
        shared_.push_back(&variable);
        return addresses_[&variable] =
                   count == 0 ? make_dynamic(std::move(array)) : builder_.add_array(std::move(array));
    }
    if (count == 0) {
        throw Error(fmt::format("'{}' is declared but not defined in this file", variable.name));
    }
    array.as_parameter = parameter_for(array);
    array.is_set_by_host = array.space == Space::constant && variable.initial.empty();
    const Value address = addresses_[&variable] = builder_.add_array(std::move(array));
    initialize(array_of(address.bits), variable);
    return address;
}

void Variables::initialize(ArrayId array, const Variable& variable) {
    if (++depth_ > longest_chain) {
        throw Error("too many variables hold each other's addresses");
    }
    const Type type = element_of(variable).fields.front().type;
    std::vector<std::byte> bytes(variable.initial.size() * size_of(type));
    for (std::size_t index = 0; index < variable.initial.size(); ++index) {
        const Operand& value = variable.initial[index];
        std::uint64_t bits = value.integer;
        if (value.kind == Operand::Kind::name) {
            // A function's address stays null, since no call can go through it.
            const std::optional<Value> target = type == Type::i64 ? find(value.name) : std::nullopt;
            if (target) {
                bits += target->bits;
                builder_.program().arrays[array].relocations.push_back(index * size_of(type));
            } else if (!file_.functions.contains(value.name)) {
                throw Error(fmt::format("'{}' cannot hold the address of '{}'", variable.name, value.name));
            }
        } else if (is_float(type)) {
            bits = float_bits(type, value.kind == Operand::Kind::real ? value.real
                                                                      : static_cast<std::int64_t>(bits));
        } else if (value.kind == Operand::Kind::real) {
            bits = float_bits(type == Type::i64 ? Type::f64 : Type::f32, value.real);
        }
        std::memcpy(&bytes[index * size_of(type)], &bits, size_of(type));
    }
    builder_.program().arrays[array].initial = std::move(bytes);
    --depth_;
}

void Variables::lay_out() {
    std::vector<ArrayId> arrays;
    for (const Variable* variable : shared_) {
        const ArrayId id = array_of(addresses_.at(variable).bits);
        if (builder_.program().arrays[id].storage == Array::Storage::declared) {
            arrays.push_back(id);
        }
    }
    lay_out_in_order(builder_.program(), arrays);
}

} // namespace stagesim::isa::ptx
