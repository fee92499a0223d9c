#pragma once

#include "isa/program/image.hpp"
#include "isa/program/instruction.hpp"

#include <stagesim/launch.hpp>

#include <cstddef>

namespace stagesim::isa {

using BlockId = std::uint32_t;

/// The language whose rules the checks apply. They differ, for example, on a work-item that exits before a
/// barrier.
enum class Rules : std::uint8_t { opencl, cuda };

/// The offset at which each line of the text starts.
std::vector<std::uint64_t> find_line_starts(std::string_view text);

struct SourceFile {
    std::string path;
    /// The file's contents, for quoting lines; empty if it could not be read.
    std::string text;
    std::vector<std::uint64_t> line_starts = find_line_starts(text);

    bool operator==(const SourceFile&) const = default;
};

/// A place in the user's source. Code from stagesim's own headers has the place that called it.
struct Location {
    std::uint32_t file = 0;
    /// 0 where unknown.
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    /// The call through which this place was inlined; always an earlier location.
    std::optional<LocationId> caller;
    /// The DSL does not see calls, and so has no `caller`. In a helper it sets this instead, to 0 if the line
    /// of the call is unknown.
    std::optional<std::uint32_t> kernel_line{};
    /// The instructions of this place find or convert texels, which a card's texture unit does for them. Only
    /// the cost differs.
    bool is_in_texture_unit = false;

    auto operator<=>(const Location&) const = default;
};

/// One scalar of an array's element.
struct Field {
    Type type = Type::i32;
    bool is_unsigned = false;
    std::uint32_t offset = 0;

    bool operator==(const Field&) const = default;
};

/// A named member of a struct, or of a struct within it.
struct MemberName {
    std::string name;
    std::uint32_t offset = 0;

    bool operator==(const MemberName&) const = default;
};

/// A scalar, a vector or a struct, flattened to its scalars in memory order. Bytes of no field are padding.
struct ElementType {
    /// The name as the source spells it: "float4", "Candidate".
    std::string name;
    std::uint32_t bytes = 0;
    std::vector<Field> fields;
    std::vector<MemberName> member_names{};
    /// The fields only cover the bytes, and do not say which numbers they hold, as for `void`.
    bool is_opaque = false;

    bool operator==(const ElementType&) const = default;
};

struct Parameter {
    enum class Kind : std::uint8_t {
        /// One number, which instructions name as a Value of kind `parameter`.
        scalar,
        /// A pointer to global or constant memory.
        buffer,
        /// A pointer to local memory, whose size is the argument.
        local_buffer,
        /// A vector or struct passed by value: a constant array of one element.
        aggregate,
    };

    std::string name;
    Kind kind = Kind::scalar;
    ElementType element;
    /// The array that the parameter points to; unused for a scalar.
    ArrayId array = 0;
    /// The default value, written as for a text Argument; empty if the kernel declares none.
    std::string default_argument;
    /// A struct that holds pointers can also be given member by member, under names such as "matrix.rows[1]".
    std::vector<Parameter> members;
    /// For a member, its byte offset within the struct.
    std::uint32_t offset = 0;
    /// For a struct or a vector, what follows its name to give each of `element.fields`: ".size.x",
    /// ".taps[2]". Empty if the fields cannot be given one by one.
    std::vector<std::string> field_paths;
    /// Set for an image. Its kind is `buffer`, and its array holds the texels.
    std::optional<ImageType> image{};
    /// A `sampler_t`, which is a scalar of 32 bits: see make_sampler.
    bool is_sampler = false;

    bool operator==(const Parameter&) const = default;
};

struct Array {
    enum class Storage : std::uint8_t {
        /// Declared in the source, with `bytes` as its size.
        declared,
        /// Supplied or sized by a parameter.
        argument,
        /// Sized by the launch, as `extern __shared__` is. A program has at most one.
        dynamic_local,
    };

    std::string name;
    Space space = Space::global;
    Storage storage = Storage::declared;
    ElementType element;
    /// The extents, outermost first; empty for a single variable, and 0 for an extent that the launch sets.
    std::vector<std::uint64_t> shape;
    std::uint64_t bytes = 0;
    std::uint32_t alignment = 1;
    /// The source declares it const.
    bool is_read_only = false;
    /// The source declares it `restrict`: no other pointer accesses it.
    bool is_restrict = false;
    /// The first bytes of a declared global or constant array; the rest is zero.
    std::vector<std::byte> initial;
    /// The offsets in `initial` that hold addresses of arrays, which a launch must relocate.
    std::vector<std::uint64_t> relocations;
    /// Kernels of one file share a declared global or constant array if they give it the same symbol and the
    /// same declaration. If the symbol is empty, the name is used instead.
    std::string symbol;
    LocationId location = 0;
    /// A compiler packs it among other variables, so it can be relied on for no more than `alignment`.
    bool is_packed = false;
    /// How far a local array starts past a multiple of widest_alignment. If the kernel sees the layout of its
    /// local memory, this is the array's whole address there: see passes::place_local_arrays.
    std::uint32_t skew = 0;
    /// The block that declares a private array. The array does not exist outside it.
    LexicalScopeId lexical_scope = 0;
    /// Set for a variable in global or constant memory to which an argument may give a value. Its name holds
    /// the namespaces, and its kind is `buffer` for an array. Its `array` is unused, and the names of its
    /// members leave out its own.
    std::optional<Parameter> as_parameter;
    /// The host gives the variable its value before a launch, so the initial value means nothing.
    bool is_set_by_host = false;
    /// A constant array that a card keeps in global memory, as it does CUDA's `__device__ const`. Only the
    /// cost differs.
    bool is_read_as_global = false;
    /// Where a declared local array starts, if the arrays lie in the order of their declarations.
    std::uint32_t local_offset = 0;

    bool operator==(const Array&) const = default;
};

struct Register {
    Type type = Type::i32;
    /// The variable's name in the source, if it has one.
    std::string name;
    /// How that variable's bits are to be shown.
    bool is_unsigned = false;

    bool operator==(const Register&) const = default;
};

struct Block {
    static constexpr std::uint32_t unroll_unspecified = 0;
    static constexpr std::uint32_t unroll_fully = ~std::uint32_t{0};

    /// The last instruction is the block's only terminator.
    std::vector<Instruction> instructions;
    std::vector<BlockId> successors;
    /// On a loop's header: the factor of its `#pragma unroll`.
    std::uint32_t unroll = unroll_unspecified;

    bool operator==(const Block&) const = default;
};

/// An instruction or a function of the source that only some of NVIDIA's cards have.
struct Requirement {
    /// As the source spells it: "cp.async.commit_group", "__reduce_add_sync".
    std::string name;
    /// That of the first cards that have it, times ten.
    unsigned compute_capability = 0;
    LocationId location = 0;

    bool operator==(const Requirement&) const = default;
};

/// A kernel with every call inlined: a control-flow graph that starts at block 0.
struct Program {
    std::string name;
    Rules rules = Rules::opencl;
    std::vector<Parameter> parameters;
    std::vector<Array> arrays;
    std::vector<Register> registers;
    std::vector<Block> blocks;
    std::vector<SourceFile> files;
    std::vector<Location> locations;
    /// For each block of the source, the block around it, which has a lower number. The body of an inlined
    /// function lies in the block of its call.
    std::vector<LexicalScopeId> enclosing_scopes{0};
    /// A hash of the options and the headers with which the file was compiled. Two builds of one file do not
    /// share variables.
    std::uint64_t build = 0;
    /// What a CUDA file was compiled for, times ten; 0 in other languages.
    unsigned compute_capability = 0;
    /// The opcodes cannot tell these: `cp.async` needs 8.0, and CUDA's library makes the same copy on any
    /// card.
    std::vector<Requirement> requirements{};

    /// From `reqd_work_group_size`.
    std::optional<Extent> required_group_size;
    /// From `intel_reqd_sub_group_size`; 0 if the kernel takes any.
    unsigned required_wavefront_width = 0;
    std::optional<Launch> default_launch;
    std::string default_device;
    /// The most work-items in a work-group, from `__launch_bounds__`; 0 if the kernel sets no limit.
    std::uint64_t group_size_limit = 0;
    /// The work-groups of that size for which a compute unit must have registers, from `__launch_bounds__`.
    std::uint64_t resident_groups_wanted = 0;
    /// The most registers of a work-item, from `__maxnreg__`; 0 if the kernel sets no limit.
    std::uint64_t register_limit = 0;
    /// Each of the user's files that the compiler read, even one that only defines macros.
    std::vector<std::string> files_read;
    /// Whether the global size need not be a multiple of the local size, as in OpenCL C 2.0 and later.
    bool allows_uneven_groups = false;
    /// The kernel synchronises its whole grid, so all its work-groups must be resident at once.
    bool needs_cooperative_launch = false;
    /// The blocks as they were before their compound instructions were expanded, for export. Empty if they
    /// had none.
    std::vector<Block> unexpanded_blocks{};
    /// In work-groups, from `__cluster_dims__`.
    std::optional<Extent> required_cluster_size{};
    /// The kernel comes as PTX, so a compiler has already optimised it.
    bool is_compiled = false;
    /// Each register with a name is one variable of the source, as in the DSL. A compiler's are shared.
    bool registers_are_variables = false;

    Value add_register(Type type, std::string register_name = {});

    bool operator==(const Program&) const = default;
};

/// Whether the array lies in the device's memory. Its address is then known only at launch: instructions
/// refer to it by its index in the program, and decoding relocates those constants.
inline bool is_in_device_memory(const Array& array) {
    return array.space == Space::global || array.space == Space::constant;
}

/// Whether a launch moves the array from the address that instructions give it, so that no constant can be
/// computed from that address.
inline bool is_relocated(const Array& array) {
    return is_in_device_memory(array) || array.skew != 0;
}

/// Sets the offsets and skews of declared local arrays that lie one after the other, each at its own
/// alignment.
void lay_out_in_order(Program& program, const std::vector<ArrayId>& arrays);

/// Whether any instruction has any of these traits.
bool has_trait(const Program& program, Trait traits);

/// Whether the parameter can hold a tensor map. PTX tells no more than its size.
bool can_be_tensor_map(const Parameter& parameter);

/// Whether the array exists where the instruction stands.
bool is_in_scope(const Program& program, const Array& array, const Instruction& instruction);

/// Whether the array holds a vector or a struct that the kernel takes by value.
bool is_aggregate(const Program& program, ArrayId array);

/// The bytes that the kernel's arguments take, each at its alignment.
std::uint64_t parameter_bytes(const Program& program);

/// Parameter::field_paths for a vector of this many components: ".x" to ".w", or else ".s0" to ".sf".
std::vector<std::string> component_paths(std::size_t components);

/// The parameter that stands for a variable, without field paths or members.
Parameter parameter_for(const Array& variable);

/// The array that a constant pointer leads into; null for any other value.
const Array* array_named_by(const Program& program, const Value& value);

/// Every instruction, block after block. A position in this list is the instruction's index in reports.
std::vector<const Instruction*> flatten(const Program& program);

/// For each block, the index of its first instruction in `flatten`.
std::vector<std::uint32_t> first_indices(const Program& program);

/// Removes the first line from the text, and returns it without its ending: LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

/// The source text of a location's line, without its line ending; empty where unknown.
std::string_view source_line(const Program& program, const Location& location);

/// The line in the kernel's own body that holds the location, or that calls the helper which does; 0 where
/// unknown.
std::uint32_t kernel_line(const Program& program, LocationId location);

/// The indices of the element that holds a byte of an array, outermost first. The offset may lie outside it.
std::vector<std::int64_t> element_indices(const Array& array, std::int64_t offset);

/// The element that holds a byte of an array, as in "tile[3][16]". The offset may lie outside the array.
std::string element_name(const Array& array, std::int64_t offset);

} // namespace stagesim::isa
