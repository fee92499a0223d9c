#pragma once

#include <nlohmann/json.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

// What a program's CUDA or OpenCL runtime asks of the simulator, which is another process. Each request is
// answered before the next. A command is carried out at once, and the simulator works out what may have
// overlapped it.
namespace stagesim::tools::protocol {

#define STAGESIM_MESSAGE NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE

/// An address in the device's memory.
using Address = std::uint64_t;
/// Stands for a command that was carried out. 0 stands for none, and may be waited for too.
using Mark = std::uint64_t;
using Sizes = std::array<std::uint64_t, 3>;

struct Acknowledged {
    bool is_done = true;
};
STAGESIM_MESSAGE(Acknowledged, is_done)

/// A return address, as an offset into an executable or a shared library.
struct Frame {
    std::string file;
    std::uint64_t offset = 0;
};
STAGESIM_MESSAGE(Frame, file, offset)

/// Tells a place from which the program calls the runtime. Sites are numbered from 1, in the order of these
/// requests.
struct DefineSite {
    using Reply = Acknowledged;
    /// The function of the API, as in "cudaMemcpy".
    std::string call;
    /// Innermost first, from the runtime's caller on.
    std::vector<Frame> frames;
};
STAGESIM_MESSAGE(DefineSite, call, frames)

using Site = std::uint32_t;

/// The device file's figures. Sizes are in bytes.
struct DeviceDescription {
    std::string name;
    std::string description;
    unsigned compute_capability = 0;
    unsigned compute_units = 0;
    unsigned wavefront_width = 0;
    double clock_mhz = 0;
    double dram_gigabytes_per_second = 0;
    /// The limit on all allocations together.
    std::uint64_t memory_bytes = 0;
    std::uint64_t l2_bytes = 0;
    std::uint64_t constant_bytes = 0;
    std::uint64_t parameter_bytes = 0;
    Sizes most_groups{};
    /// The limits of a work-group.
    std::uint64_t group_items = 0;
    std::uint64_t group_z = 0;
    std::uint64_t group_local_bytes = 0;
    std::uint64_t reserved_local_bytes = 0;
    /// What one compute unit holds.
    std::uint64_t unit_local_bytes = 0;
    std::uint64_t unit_registers = 0;
    std::uint64_t unit_groups = 0;
    std::uint64_t unit_wavefronts = 0;
};
STAGESIM_MESSAGE(DeviceDescription, name, description, compute_capability, compute_units, wavefront_width,
                 clock_mhz, dram_gigabytes_per_second, memory_bytes, l2_bytes, constant_bytes,
                 parameter_bytes, most_groups, group_items, group_z, group_local_bytes, reserved_local_bytes,
                 unit_local_bytes, unit_registers, unit_groups, unit_wavefronts)

/// The first request of a connection.
struct Hello {
    using Reply = DeviceDescription;
    /// Whether findings speak of streams or of queues.
    bool is_cuda = false;
};
STAGESIM_MESSAGE(Hello, is_cuda)

/// What orders a command. It follows the earlier commands of its stream, those in `after`, and all that the
/// host has waited for.
struct Command {
    Site site = 0;
    /// Any number; each command of an out-of-order queue takes a new one. With 0 this is the runtime's own
    /// business, such as filling in a descriptor: it takes no time, and is not checked.
    std::uint64_t stream = 0;
    std::vector<Mark> after;
};
STAGESIM_MESSAGE(Command, site, stream, after)

struct Done {
    Mark mark = 0;
    /// Simulated time.
    double start_seconds = 0;
    double end_seconds = 0;
};
STAGESIM_MESSAGE(Done, mark, start_seconds, end_seconds)

/// A command that does nothing, as recording an event or waiting for one is.
struct PlaceMark {
    using Reply = Done;
    Command command;
};
STAGESIM_MESSAGE(PlaceMark, command)

/// The host has waited for these commands, and so for all that they follow.
struct Wait {
    using Reply = Acknowledged;
    std::vector<Mark> marks;
};
STAGESIM_MESSAGE(Wait, marks)

/// The program has asked for a command's time, which means something only in a profile.
struct NoteTimeRead {
    using Reply = Acknowledged;
    Site site = 0;
};
STAGESIM_MESSAGE(NoteTimeRead, site)

enum class Permission : std::uint8_t { read_write, read_only, write_only };

struct Allocated {
    /// 0 if the memory is used up.
    Address address = 0;
    /// For memory that the host can reach: where it lies in the shared file.
    std::uint64_t file_offset = 0;
};
STAGESIM_MESSAGE(Allocated, address, file_offset)

/// The bytes count as never written, unless the host can reach them.
struct Allocate {
    using Reply = Allocated;
    Site site = 0;
    std::uint64_t bytes = 0;
    /// For managed and pinned memory, whose address is the same for the host.
    bool is_host_visible = false;
    Permission permission = Permission::read_write;
};
STAGESIM_MESSAGE(Allocate, site, bytes, is_host_visible, permission)

/// A sub-buffer: a part of an allocation with an address and bounds of its own. Free it before its parent.
struct AllocateView {
    using Reply = Allocated;
    Site site = 0;
    Address start = 0;
    std::uint64_t bytes = 0;
    Permission permission = Permission::read_write;
};
STAGESIM_MESSAGE(AllocateView, site, start, bytes, permission)

/// In a stream, it is a fault if a command that uses the memory may still be running.
struct Free {
    using Reply = Done;
    Command command;
    Address address = 0;
};
STAGESIM_MESSAGE(Free, command, address)

/// Rows of bytes, all inside one allocation. As bulk data they are packed.
struct Box {
    Address address = 0;
    std::uint64_t row_bytes = 0;
    std::uint64_t rows = 1;
    std::uint64_t slices = 1;
    std::uint64_t row_pitch = 0;
    std::uint64_t slice_pitch = 0;
};
STAGESIM_MESSAGE(Box, address, row_bytes, rows, slices, row_pitch, slice_pitch)

/// The bulk data follows the request.
struct Write {
    using Reply = Done;
    Command command;
    Box target;
};
STAGESIM_MESSAGE(Write, command, target)

/// The bulk data comes before the reply.
struct Read {
    using Reply = Done;
    Command command;
    Box source;
    /// For mapping a buffer, which may well be meant for writing it.
    bool may_be_unwritten = false;
};
STAGESIM_MESSAGE(Read, command, source, may_be_unwritten)

/// Both boxes have as many bytes.
struct Copy {
    using Reply = Done;
    Command command;
    Box source;
    Box target;
};
STAGESIM_MESSAGE(Copy, command, source, target)

struct Fill {
    using Reply = Done;
    Command command;
    Box target;
    /// Repeated along each row.
    std::string pattern;
};
STAGESIM_MESSAGE(Fill, command, target, pattern)

enum class ParameterKind : std::uint8_t {
    value,
    global_pointer,
    constant_pointer,
    local_pointer,
    image,
    sampler
};

struct ParameterDescription {
    std::string name;
    ParameterKind kind = ParameterKind::value;
    /// The size of the argument.
    std::uint64_t bytes = 0;
};
STAGESIM_MESSAGE(ParameterDescription, name, kind, bytes)

struct KernelDescription {
    /// For the requests below.
    std::uint64_t number = 0;
    /// As the linker names it.
    std::string symbol;
    /// Why stagesim cannot run it; the members below are then empty. Asking to launch it ends the program
    /// with this message.
    std::string problem;
    std::vector<ParameterDescription> parameters;
    /// The bytes of the local arrays that it declares.
    std::uint64_t local_bytes = 0;
    /// What the source says of a work-group's size; 0 if it says nothing.
    std::uint64_t group_size_limit = 0;
    Sizes required_group_size{};
    Sizes required_cluster_size{};
    bool needs_cooperative_launch = false;
    bool allows_uneven_groups = false;
};
STAGESIM_MESSAGE(KernelDescription, number, symbol, problem, parameters, local_bytes, group_size_limit,
                 required_group_size, required_cluster_size, needs_cooperative_launch, allows_uneven_groups)

struct Loaded {
    /// 0 if it did not compile.
    std::uint64_t module = 0;
    /// The compiler's messages.
    std::string log;
    std::vector<KernelDescription> kernels;
};
STAGESIM_MESSAGE(Loaded, module, log, kernels)

struct LoadModule {
    using Reply = Loaded;
    /// What `stagesim nvcc` embedded for one file, after the 8 bytes that give its length.
    std::string image;
};
STAGESIM_MESSAGE(LoadModule, image)

/// One source of an OpenCL program, with its options.
struct SourceUnit {
    std::string source;
    std::vector<std::string> defines;
    /// Absolute paths.
    std::vector<std::string> include_directories;
    /// As in "CL1.2"; empty if the options name none.
    std::string standard;
    /// Options that Clang takes as they are.
    std::vector<std::string> flags;
    /// The texts of clCompileProgram's headers, by their names.
    std::map<std::string, std::string> headers;
};
STAGESIM_MESSAGE(SourceUnit, source, defines, include_directories, standard, flags, headers)

/// A parameter in the words of its source.
struct ParameterDeclaration {
    std::string name;
    /// As in "float4*".
    std::string type;
    /// As in "restrict const".
    std::string qualifiers;
    /// An image's, as in "read_only"; else "none".
    std::string access;
    /// 0 to 3 for private, global, constant and local.
    unsigned address_space = 0;
};
STAGESIM_MESSAGE(ParameterDeclaration, name, type, qualifiers, access, address_space)

/// It is known even of a kernel that stagesim cannot run.
struct KernelDeclaration {
    std::vector<ParameterDeclaration> parameters;
    /// As in "reqd_work_group_size(8,8,1)".
    std::string attributes;
};
STAGESIM_MESSAGE(KernelDeclaration, parameters, attributes)

struct Built {
    Loaded loaded;
    /// One for each of the kernels.
    std::vector<KernelDeclaration> declarations;
    /// The size of the variables in global memory.
    std::uint64_t variable_bytes = 0;
};
STAGESIM_MESSAGE(Built, loaded, declarations, variable_bytes)

/// Compiles OpenCL C, and links the units.
struct BuildProgram {
    using Reply = Built;
    Site site = 0;
    std::vector<SourceUnit> units;
    /// Otherwise functions may stay undefined, and the reply has no kernels.
    bool is_executable = true;
};
STAGESIM_MESSAGE(BuildProgram, site, units, is_executable)

/// A `__device__` or `__constant__` variable. It is allocated and initialised at the first request or launch.
struct FindVariable {
    using Reply = Allocated;
    std::uint64_t module = 0;
    std::string symbol;
    std::uint64_t bytes = 0;
};
STAGESIM_MESSAGE(FindVariable, module, symbol, bytes)

struct Resources {
    unsigned registers = 0;
    std::uint64_t private_bytes = 0;
    /// How many such work-groups a compute unit holds; 0 if not even one.
    unsigned resident_groups = 0;
};
STAGESIM_MESSAGE(Resources, registers, private_bytes, resident_groups)

struct AskResources {
    using Reply = Resources;
    std::uint64_t kernel = 0;
    std::uint64_t group_items = 1;
    std::uint64_t dynamic_local_bytes = 0;
};
STAGESIM_MESSAGE(AskResources, kernel, group_items, dynamic_local_bytes)

/// What would have stopped the kernel on a card.
enum class KernelFault : std::uint8_t { none, illegal_address, misaligned_address, assertion, endless };

struct Launched {
    Done done;
    /// Why the device does not take this launch; empty if it ran. The runtime makes a failure of it.
    std::string refusal;
    KernelFault fault = KernelFault::none;
    /// What the kernel's printf calls wrote.
    std::string printed;
};
STAGESIM_MESSAGE(Launched, done, refusal, fault, printed)

struct LaunchKernel {
    using Reply = Launched;
    Command command;
    std::uint64_t kernel = 0;
    /// In work-items.
    Sizes global{};
    Sizes local{};
    Sizes offset{};
    unsigned dimensions = 0;
    std::uint64_t dynamic_local_bytes = 0;
    bool is_cooperative = false;
    /// In work-groups.
    Sizes cluster{1, 1, 1};
    /// The bytes of each. A pointer is an Address, and a local pointer is its size in 8 bytes. An image is
    /// the Address of its texels and then its isa::ImageLayout.
    std::vector<std::string> arguments;
};
STAGESIM_MESSAGE(LaunchKernel, command, kernel, global, local, offset, dimensions, dynamic_local_bytes,
                 is_cooperative, cluster, arguments)

struct FailureNumber {
    std::uint64_t number = 0;
};
STAGESIM_MESSAGE(FailureNumber, number)

/// A call has failed. That is an `api-error` if the program throws the status away, or later reads what the
/// call should have written.
struct NoteFailure {
    using Reply = FailureNumber;
    Site site = 0;
    /// As in "cudaErrorInvalidValue".
    std::string status;
    /// As in "a block has 2048 threads, and the device takes 1024".
    std::string cause;
    /// False for `<<<...>>>`, and where a null pointer was passed for the status. Then only NoteHandled can
    /// excuse it.
    bool returns_status = true;
    /// Pointers into the allocations that the command would have written.
    std::vector<Address> unwritten;
    /// If the cause is a copy past an allocation, or a use of a freed one: the address and the length, else
    /// zeros. That gives a finding of its own kind.
    Address bad_address = 0;
    std::uint64_t bad_bytes = 0;
};
STAGESIM_MESSAGE(NoteFailure, site, status, cause, returns_status, unwritten, bad_address, bad_bytes)

/// The program has asked for the failure, as with `cudaGetLastError`. That excuses it, unless this call's
/// status is thrown away too.
struct NoteHandled {
    using Reply = Acknowledged;
    Site site = 0;
    std::uint64_t failure = 0;
};
STAGESIM_MESSAGE(NoteHandled, site, failure)

/// The program needs what stagesim lacks. No reply comes: the run ends with status 2.
struct Refuse {
    using Reply = Acknowledged;
    Site site = 0;
    /// As in "cufftPlan1d" or "a texture with mipmaps".
    std::string feature;
};
STAGESIM_MESSAGE(Refuse, site, feature)

#undef STAGESIM_MESSAGE

/// A frame holds a request's position in this list and the request, as MessagePack.
using Request = std::variant<Hello, DefineSite, PlaceMark, Wait, NoteTimeRead, Allocate, AllocateView, Free,
                             Write, Read, Copy, Fill, LoadModule, BuildProgram, FindVariable, AskResources,
                             LaunchKernel, NoteFailure, NoteHandled, Refuse>;

inline std::uint64_t packed_bytes(const Box& box) {
    return box.row_bytes * box.rows * box.slices;
}

/// The distance from the box's first byte to just past its last.
inline std::uint64_t spanned_bytes(const Box& box) {
    return packed_bytes(box) == 0
               ? 0
               : (box.slices - 1) * box.slice_pitch + (box.rows - 1) * box.row_pitch + box.row_bytes;
}

/// Calls `visit` with the address of each row.
template <class Visitor>
void for_each_row(const Box& box, Visitor visit) {
    for (std::uint64_t slice = 0; slice < box.slices; ++slice) {
        for (std::uint64_t row = 0; row < box.rows; ++row) {
            visit(box.address + slice * box.slice_pitch + row * box.row_pitch);
        }
    }
}

inline std::string pack(const nlohmann::json& message) {
    std::string frame;
    nlohmann::json::to_msgpack(message, frame);
    return frame;
}

} // namespace stagesim::tools::protocol
