#pragma once

#include "sim/inputs/images.hpp"
#include "sim/inputs/launch_file.hpp"
#include "sim/inputs/left_out.hpp"
#include "sim/inputs/slots.hpp"
#include "sim/launch/clusters.hpp"
#include "sim/launch/context.hpp"
#include "sim/launch/invocation.hpp"

#include <stagesim/arguments.hpp>

#include <memory>

namespace stagesim::sim::inputs {

/// Whether Launch::dynamic_local_bytes is what the user said, or the user said nothing of it.
enum class DynamicSize : std::uint8_t { given, left_out };

/// An invocation, together with the allocations that were made for its arguments. Those are freed with it,
/// and the variables that it set get their earlier values back.
class Inputs {
public:
    /// Each parameter takes its value from the first of these that has one: the arguments, the launch file,
    /// the kernel's own default, a made-up buffer. So does a variable that the host sets. Throws an Error for
    /// a missing number or an unknown name. Without a context, it makes one of its own.
    Inputs(const isa::Program& program, const Launch& launch, const Arguments& arguments,
           const Limits& limits, const LaunchFile* launch_file = nullptr,
           std::shared_ptr<launch::Context> context = nullptr, DynamicSize dynamic_size = DynamicSize::given);
    /// For a host program, which has made all its arguments itself. Nothing is left out or owned.
    Inputs(const isa::Program& program, launch::Invocation invocation,
           std::shared_ptr<launch::Context> context)
        : context_(std::move(context)), slots_(program, {}), invocation_(std::move(invocation)) {
        invocation_.launch = launch::with_required_clusters(invocation_.launch, program);
    }

    const launch::Invocation& invocation() const { return invocation_; }
    /// These start with a generous size and values that count up.
    const std::vector<LeftOut>& left_out() const { return left_out_; }
    /// The positive integers among the arguments, each with its name.
    const std::vector<std::pair<std::string, std::uint64_t>>& numbers() const { return numbers_; }
    /// What was assumed, for the report.
    const std::vector<std::string>& notes() const { return notes_; }

    /// What takes arguments: the parameters, and then the variables.
    const std::vector<isa::Parameter>& slots() const { return slots_.all; }
    bool is_variable(std::size_t slot) const { return slots_.place(slot) != nullptr; }
    /// The memory of a slot, as it is now; empty for a parameter that is a number or a null pointer. For a
    /// pointer into a buffer that an argument made, it is that whole buffer.
    std::span<std::byte> bytes(std::size_t slot) const;
    std::uint64_t address_of(std::size_t slot) const { return views_[slot].address; }

    /// Whether the slot was left out, and holds nothing but the values that it was made up with. It may have
    /// grown.
    bool is_as_made_up(std::size_t slot) const;

    /// Lets the variables keep their present values for later launches, unless those point into memory that
    /// is about to be freed, or are made-up constants.
    void keep_variables();

private:
    struct Free {
        std::shared_ptr<launch::Context> context;
        void operator()(memory::Allocation* allocation) const { context->memory.free(allocation->address()); }
    };

    struct EarlierValue {
        std::uint64_t address = 0;
        std::vector<std::byte> bytes;
        bool may_stay_changed = true;
    };

    struct PutBack {
        std::shared_ptr<launch::Context> context;
        void operator()(EarlierValue* value) const;
    };

    /// Some bytes of the device's memory. Without a size, they run to the end of their allocation.
    struct View {
        std::uint64_t address = 0;
        std::uint64_t bytes = ~std::uint64_t{0};
    };

    bool lies_in_variable(std::size_t slot) const;
    std::uint64_t own(std::uint64_t address);
    void refuse_excess(const std::vector<Recipe>& recipes, const Limits& limits) const;
    void bind_slot(const isa::Program& program, std::size_t slot, const Recipe& recipe);
    void bind_image(std::size_t slot, const ImageArgument& image);
    void set_variable(const isa::Program& program, std::size_t slot, const Recipe& recipe);
    void borrow_caller_memory(const std::vector<Recipe>& recipes);
    void bind_aliases(const isa::Program& program, const std::vector<Recipe>& recipes);
    void skip_elements(std::size_t slot, std::size_t counted_slot, std::int64_t count);
    launch::Binding assemble_struct(const isa::Parameter& parameter, std::size_t first_slot);
    void note_numbers(const std::vector<Recipe>& recipes);
    void note_dynamic_array(const isa::Program& program, DynamicSize dynamic_size);

    std::shared_ptr<launch::Context> context_;
    std::vector<std::unique_ptr<memory::Allocation, Free>> allocations_;
    std::map<isa::ArrayId, std::unique_ptr<EarlierValue, PutBack>> earlier_values_;
    Slots slots_;
    /// These two are by slot.
    std::vector<launch::Binding> bindings_;
    std::vector<View> views_;
    launch::Invocation invocation_;
    std::vector<LeftOut> left_out_;
    std::vector<std::pair<std::string, std::uint64_t>> numbers_;
    std::vector<std::string> notes_;
};

} // namespace stagesim::sim::inputs
