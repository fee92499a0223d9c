#pragma once

#include <stagesim/dsl/types.hpp>

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <source_location>
#include <span>
#include <string_view>

// The untyped recorder that the DSL's templates call. It is compiled once, in isa/frontends/dsl, and appends
// to the kernel that the calling thread is recording. Opcodes are named as in isa/program/opcodes.def.
namespace stagesim::dsl::detail {

using Where = std::source_location;

/// A recorded value.
struct Handle {
    /// The number of the recording that made the value. 0 means that there is no recorded value.
    std::uint32_t recording = 0;
    std::uint32_t index = 0;
    bool is_variable = false;
    /// False once the C++ object has been copied. Only an original can count as a temporary.
    bool is_original = true;
};

/// An operand: a recorded value, or else a constant of the host.
struct Input {
    Handle handle;
    long double constant = 0;
    /// The type that the operation needs the operand converted to.
    Type type;
    /// The operand was computed within the same C++ expression.
    bool is_temporary = false;
    /// The operand is a temporary product of floats, which an addition may fuse into an fma.
    bool is_product = false;
    Where where;

    constexpr bool is_constant() const { return handle.recording == 0; }
};

using Inputs = std::initializer_list<Input>;

/// What an opcode needs beside its operands.
struct Options {
    /// "add", "minimum", "exchange": the operands' type picks the signed, unsigned or float form.
    std::string_view operation{};
    Order order = Order::relaxed;
    Scope scope = Scope::device;
    Space space = Space::generic;
    Cache cache = Cache::all_levels;
    unsigned dimension = 0;
    unsigned element_bytes = 0;
    unsigned alignment = 1;
    std::string_view text{};
    // These are the attributes of the same names in stagesim's own instructions.
    bool fails_relaxed = false;
    bool is_aligned = false;
    bool has_undefined_edge = false;
    bool must_not_complete = false;
    bool is_collective = false;
    bool is_transposed = false;
    bool reduces = false;
    Number number = Number::u32;
    std::optional<MatrixProduct> product{};
};

// These record one instruction exactly as given: `emit` with a result, `perform` without.
Handle emit(std::string_view opcode, Type result, Inputs inputs, Where where, const Options& options = {});
void perform(std::string_view opcode, Inputs inputs, Where where, const Options& options = {});
/// The same, for a list of operands whose length varies. The results go to variables.
void perform_into(std::string_view opcode, std::span<const Input> variables, std::span<const Input> inputs,
                  Where where, const Options& options = {});

/// Repeats an instruction until it gives true.
void poll(std::string_view opcode, Inputs inputs, Where where, const Options& options);

// Arithmetic, component by component. The operands' type picks the signed, unsigned or float opcode.
Handle compute(std::string_view operation, Inputs inputs, Where where, bool is_approximate = false,
               Rounding rounding = Rounding::standard);
/// `left > right` or `left >= right`, given as "less" or "less_equal".
Handle compare_reversed(std::string_view operation, const Input& left, const Input& right);
/// Combines a vector's components from first to last.
Handle fold(std::string_view operation, const Input& vector);
Handle convert(const Input& input);
Handle cast(const Input& input, Type type, Rounding rounding);
Handle reinterpret(const Input& input, Type type);
Handle concatenate(Type type, const Input* parts, std::size_t count, Where where);
Handle swizzle(const Input& vector, std::initializer_list<unsigned> components);

// Operations that may skip an operand. `right_begins` is the `position()` before the right operand was
// recorded.
std::size_t position();
Handle short_circuit(bool is_and, const Input& left, std::size_t right_begins, const Input& right);
Handle choose(const Input& condition, const Input& if_true, const Input& if_false, Where where);

// A place is a variable or an element of memory. Naming a place records a read, which is removed again if the
// place turns out to be the target of an assignment.
Handle declare_variable(Type type, const Input* initial, Where where);
Handle advance(const Input& pointer, const Input& index, std::int64_t stride);
/// The address of `pointer[index]`. Unlike a sum, it stays within the row that `pointer` has just selected.
Handle subscript(const Input& pointer, const Input& index, std::int64_t stride);
/// The address of the row or plane `rows[index]`, which has `count` elements of this size.
Handle select_row(const Input& rows, const Input& index, std::int64_t count, std::int64_t element_bytes);

struct MemberPlace {
    std::int64_t offset = 0;
    /// The size of a member that is an array, and of its elements; 0 for any other member.
    std::int64_t array_bytes = 0;
    std::int64_t element_bytes = 0;
    std::int64_t struct_bytes = 0;
};
Handle select_member(const Input& pointer, const MemberPlace& member);
Handle dereference(const Input& pointer, Element element, Cache cache = Cache::all_levels);
Handle part_of(Handle place, std::initializer_list<unsigned> components, Where where);
Handle address_of(Handle place);
void assign(Handle place, const Input& value);
void update(Handle place, std::string_view operation, const Input& value);
void update_pointer(Handle place, std::string_view operation, const Input& count, std::int64_t stride);
/// vloadN and vstoreN. `element` describes the whole vector, with the alignment of one component.
Handle load_vector(const Input& offset, const Input& pointer, Element element);
void store_vector(const Input& value, const Input& offset, const Input& pointer, Element element);

struct ArrayDeclaration {
    std::string_view name;
    Space space = Space::local;
    Element element;
    /// The extents, outermost first; empty for a single element.
    std::initializer_list<std::int64_t> shape{};
    bool is_sized_by_launch = false;
    /// The initial contents of the whole array, or null.
    const void* initial = nullptr;
    /// The alignment that the array promises, if the kernel gives one.
    std::optional<unsigned> alignment{};
};
Handle declare_array(const ArrayDeclaration& array, Where where);

// Control flow. Opening a block returns a number, which the call that closes the block takes.
unsigned open_if(const Input& condition);
unsigned open_else(unsigned block);
void close_if(unsigned block);
unsigned open_loop(Where where);
void leave_loop_unless(const Input& condition);
unsigned open_counted_loop(std::string_view name, Inputs begin_end_step, Where where, Handle& index);
void close_loop(unsigned block);
void hint_unroll(std::uint32_t factor, Where where);
enum class Jump { out_of_loop, to_next_pass, out_of_kernel };
void jump(Jump jump, Where where);

} // namespace stagesim::dsl::detail
