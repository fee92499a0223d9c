#include "isa/frontends/clang/cuda/calls.hpp"
#include "isa/frontends/ptx/emitter.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <sstream>

namespace stagesim::isa::cuda {
namespace {

/// These tables are indexed by `std::memory_order` and by `cuda::thread_scope`.
constexpr std::array orders{Order::relaxed, Order::acquire,         Order::acquire,
                            Order::release, Order::acquire_release, Order::sequentially_consistent};
constexpr std::array scopes{Scope::device, Scope::device, Scope::work_group, Scope::work_item,
                            Scope::cluster};

/// Reads a call of `__instruction`: its description, the values of its attributes, then its operands.
class CallReader {
public:
    explicit CallReader(const language::Call& call) : rest_(call.arguments), words_(text()) {}

    std::string text() {
        const std::optional<std::string>& characters = next().text;
        if (!characters) {
            fail("a string");
        }
        return *characters;
    }

    std::uint32_t number(std::string_view what) {
        const Value value = next().components.at(0);
        if (!value.is_immediate()) {
            fail(what);
        }
        return static_cast<std::uint32_t>(value.bits);
    }

    std::string word() {
        std::string following;
        words_ >> following;
        return following;
    }

    Attributes attributes() {
        Attributes attributes;
        for (std::string name = word(); !name.empty(); name = word()) {
            if (name.ends_with('=')) {
                read_attribute(name, attributes);
            } else {
                set_attribute(name, attributes);
            }
        }
        return attributes;
    }

    std::vector<Value> operands() const {
        std::vector<Value> values;
        for (const language::CallArgument& argument : rest_) {
            values.insert(values.end(), argument.components.begin(), argument.components.end());
        }
        return values;
    }

    [[noreturn]] static void fail(std::string_view wanted) {
        throw Error(fmt::format("a call into CUDA's library needs {} that is known when compiling", wanted));
    }

private:
    const language::CallArgument& next() {
        if (rest_.empty()) {
            fail("an argument");
        }
        const language::CallArgument& argument = rest_.front();
        rest_ = rest_.subspan(1);
        return argument;
    }

    /// Reads an order or a scope. If it is not a constant, takes the strongest, as compilers do.
    template <class Meaning, std::size_t count>
    Meaning enumerator(const std::array<Meaning, count>& meanings) {
        const Value value = next().components.at(0);
        return value.is_immediate() && value.bits < count ? meanings[value.bits] : std::ranges::max(meanings);
    }

    template <class Enumeration>
    static std::optional<Enumeration> named(std::string_view name, Enumeration last) {
        for (unsigned number = 0; number <= static_cast<unsigned>(last); ++number) {
            if (name_of(static_cast<Enumeration>(number)) == name) {
                return static_cast<Enumeration>(number);
            }
        }
        return std::nullopt;
    }

    void read_attribute(std::string_view name, Attributes& attributes) {
        if (name == "order=") {
            attributes.order = enumerator(orders);
        } else if (name == "failure=") {
            attributes.fails_relaxed = !acquires(enumerator(orders));
        } else if (name == "scope=") {
            attributes.scope = enumerator(scopes);
        } else if (name == "alignment=") {
            attributes.alignment = number("an alignment");
        } else if (name == "element_bytes=") {
            attributes.element_bytes = number("a size");
        } else if (name == "text=") {
            attributes.text = text();
        } else {
            set_attribute(text(), attributes);
        }
    }

    static void set_attribute(std::string_view name, Attributes& attributes) {
        static const std::map<std::string_view, Rounding> roundings{{"rn", Rounding::nearest_even},
                                                                    {"rz", Rounding::toward_zero},
                                                                    {"ru", Rounding::up},
                                                                    {"rd", Rounding::down}};
        static const std::map<std::string_view, bool Attributes::*> flags{
            {"approximate", &Attributes::is_approximate},
            {"paired", &Attributes::is_paired},
            {"read_only", &Attributes::is_read_only},
            {"bypasses_l1", &Attributes::bypasses_l1},
            {"no_complete", &Attributes::must_not_complete},
            {"collective", &Attributes::is_collective},
            {"reduces", &Attributes::reduces}};
        if (name == "x" || name == "y" || name == "z") {
            attributes.dimension = name.front() - 'x';
        } else if (flags.contains(name)) {
            attributes.*flags.at(name) = true;
        } else if (roundings.contains(name)) {
            attributes.rounding = roundings.at(name);
        } else if (const auto space = named(name, Space::private_memory)) {
            attributes.space = *space;
        } else if (const auto operation = named(name, Operation::store)) {
            attributes.operation = *operation;
        } else {
            fail("an attribute");
        }
    }

    std::span<const language::CallArgument> rest_;
    std::istringstream words_;
};

/// Gives each operand the width that the opcode's signature asks for, where it asks for one.
void fit_to_signature(ptx::Emitter& emitter, std::string_view signature, std::vector<Value>& operands) {
    static const std::map<char, Type> fixed{
        {'p', Type::predicate}, {'h', Type::i16}, {'w', Type::i32}, {'l', Type::i64}};
    std::string letters(signature.substr(signature.find(':') + 1));
    std::erase_if(letters, [](char letter) { return letter == '?' || letter == '+'; });
    for (std::size_t position = 0; position < std::min(letters.size(), operands.size()); ++position) {
        if (const auto type = fixed.find(letters[position]); type != fixed.end()) {
            operands[position] = emitter.convert(operands[position], type->second);
        }
    }
}

} // namespace

language::Components translate_instruction(Builder& builder, const language::Call& call) {
    CallReader reader(call);
    const std::string name = reader.word();
    if (name == "unsupported") {
        throw Error(fmt::format("{} is not supported", reader.text()));
    }
    if (name == "needs") {
        const std::string function = reader.text();
        builder.require(function, reader.number("a compute capability"));
        return {};
    }
    const auto* row = std::ranges::find(opcode_table, name, &OpcodeInfo::name);
    if (row == opcode_table.end() || row->unit == Unit::control) {
        CallReader::fail("an opcode");
    }
    const Attributes attributes = reader.attributes();
    std::vector<Value> operands = reader.operands();
    ptx::Emitter emitter(builder);
    fit_to_signature(emitter, row->signature, operands);
    language::Components results;
    for (const Type type : call.result_types) {
        results.push_back(builder.program().add_register(type));
    }
    emitter.append(static_cast<Opcode>(row - opcode_table.data()), results, operands, attributes);
    return results;
}

} // namespace stagesim::isa::cuda
