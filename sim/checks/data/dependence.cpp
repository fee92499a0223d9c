#include "sim/checks/data/dependence.hpp"

#include "isa/analysis/control_flow.hpp"
#include "sim/checks/data/roles.hpp"
#include "sim/checks/data/targets.hpp"

#include <fmt/format.h>

#include <utility>

namespace stagesim::sim::checks {
namespace {

/// What may make a value another in another run.
struct Source {
    /// A later kind stands for an earlier one.
    enum class Kind : std::uint8_t { none, mbarrier_test, timing, data };

    Kind kind = Kind::none;
    /// For data, the position of its array; else an instruction.
    std::uint32_t origin = 0;

    bool varies() const { return kind != Kind::none; }
};

/// What is known about a register, or about all of an array.
struct Knowledge {
    Source source;
    bool may_be_unwritten = false;

    /// Returns whether it has learnt anything.
    bool add(const Knowledge& other) {
        const bool is_new = other.source.kind > source.kind || (other.may_be_unwritten && !may_be_unwritten);
        source = other.source.kind > source.kind ? other.source : source;
        may_be_unwritten = may_be_unwritten || other.may_be_unwritten;
        return is_new;
    }
};

/// Where some lanes are, in the order in which they run: at a block, or at one of the latches that follow it.
struct Place {
    std::size_t position = 0;
    std::size_t latch = 0;

    auto operator<=>(const Place&) const = default;
};

/// Whether it does no more than give values, however often it runs.
bool is_harmless(const isa::Instruction& instruction) {
    const isa::Opcode opcode = instruction.opcode;
    return (isa::is_speculable(opcode) && !isa::may_divide_by_zero(instruction)) ||
           opcode == isa::Opcode::jump || opcode == isa::Opcode::branch || opcode == isa::Opcode::exit ||
           opcode == isa::Opcode::marker || opcode == isa::Opcode::prefetch;
}

std::string_view word_for(const isa::Instruction& instruction) {
    if (isa::is_access(instruction)) {
        return "an access";
    }
    if (isa::has_trait(instruction.opcode, isa::Trait::divides)) {
        return "a division";
    }
    if (instruction.opcode == isa::Opcode::trap) {
        return "an assertion";
    }
    return isa::info(instruction.opcode).unit == isa::Unit::barrier ? "a barrier" : "a call";
}

class DependenceSearch {
public:
    DependenceSearch(const CheckedLaunch& launch, const DataQuestion& question)
        : launch_(launch), program_(launch.program), question_(question), flow_(program_), origins_(program_),
          first_indices_(isa::first_indices(program_)), registers_(program_.registers.size()),
          writers_(program_.registers.size()), arrays_(launch.space.arrays().size()) {
        for (isa::ArrayId array = 0; array < arrays_.size(); ++array) {
            const Allocation* const allocation = launch.space[array].allocation;
            arrays_[array] = {{question.is_free[array] ? Source::Kind::data : Source::Kind::none, array},
                              allocation == nullptr || allocation->unwritten != nullptr};
        }
        for (const isa::Instruction* instruction : launch.instructions) {
            for (const isa::Value& result : instruction->results) {
                ++writers_[result.id()];
            }
        }
    }

    std::optional<Dependence> run() {
        for (has_learnt_ = true; std::exchange(has_learnt_, false) && !found_;) {
            for (auto block = flow_.order.begin(); block != flow_.order.end() && !found_; ++block) {
                for (std::uint32_t index = first_indices_[*block]; index <= last_index(*block); ++index) {
                    check_operands(index);
                    follow(index);
                }
                follow_branch(*block);
            }
        }
        if (follows(Flow::hand_overs)) {
            check_hand_overs();
        }
        return found_;
    }

private:
    bool follows(Flow flow) const { return !question_.ignored.contains(flow); }
    const isa::Instruction& at(std::uint32_t index) const { return *launch_.instructions[index]; }
    std::uint32_t last_index(isa::BlockId block) const {
        return first_indices_[block] + program_.blocks[block].instructions.size() - 1;
    }
    Knowledge of(const isa::Value& value) const {
        return value.is_register() ? registers_[value.id()] : Knowledge{};
    }
    bool may_be_unwritten(const isa::Value& value) const {
        return question_.has_unwritten_values && follows(Flow::unwritten_values) &&
               of(value).may_be_unwritten;
    }
    void learn(Knowledge& known, const Knowledge& more) { has_learnt_ = known.add(more) || has_learnt_; }

    std::vector<isa::ArrayId> targets(const isa::Value& pointer) const {
        return targets_of(launch_.space, origins_, pointer);
    }

    Knowledge in_arrays(const std::vector<isa::ArrayId>& arrays) const {
        Knowledge all;
        for (const isa::ArrayId array : arrays) {
            all.add(arrays_[array]);
        }
        return all;
    }

    void put_into(const std::vector<isa::ArrayId>& arrays, const Knowledge& contents) {
        for (const isa::ArrayId array : arrays) {
            learn(arrays_[array], contents);
        }
    }

    std::string source_text(const Source& source) const {
        if (source.kind == Source::Kind::data) {
            return fmt::format("what {} holds", launch_.space[source.origin].declaration->name);
        }
        return fmt::format("which {} comes first on {}", launch_.item_word(),
                           launch_.line_name(source.origin));
    }

    /// Notes that `what` depends on the source, unless that is fixed.
    void note(std::uint32_t index, std::string_view what, const Source& source) {
        if (source.varies() && !found_) {
            found_ = {index, fmt::format("{} depends on {}", what, source_text(source))};
        }
    }

    void check_operands(std::uint32_t index) {
        const isa::Instruction& instruction = at(index);
        for (std::size_t position = 0; position < instruction.operands.size(); ++position) {
            const Source source = of(instruction.operands[position]).source;
            const Role role = source.varies() ? role_of(instruction, position) : Role::value;
            if (role == Role::address && follows(Flow::addresses)) {
                note(index, "an address", source);
            } else if (role == Role::divisor && follows(Flow::divisors)) {
                note(index, "a divisor", source);
            } else if (role == Role::control) {
                note(index, "an argument of this call", source);
            }
        }
        for (const isa::Bound& bound : instruction.bounds) {
            note(index, "an address", follows(Flow::addresses) ? of(bound.start).source : Source{});
        }
        if (instruction.guard && of(*instruction.guard).source.varies()) {
            check_conditional(index, index, of(*instruction.guard).source);
        }
        if (taint_depends_on_values(instruction.opcode) &&
            std::ranges::any_of(instruction.operands,
                                [&](const isa::Value& each) { return may_be_unwritten(each); })) {
            const bool selects = instruction.opcode == isa::Opcode::select;
            for (const isa::Value& operand : std::span(instruction.operands).first(selects ? 1 : 2)) {
                note(index, "the use of an unwritten value", of(operand).source);
            }
        }
    }

    void check_hand_overs() {
        const bool has_fence =
            std::ranges::count(launch_.instructions, isa::Opcode::fence, &isa::Instruction::opcode) > 0;
        for (std::uint32_t index = 0; index < launch_.instructions.size(); ++index) {
            if (at(index).opcode == isa::Opcode::atomic &&
                (has_fence || at(index).attributes.order != isa::Order::relaxed)) {
                note(index, "the order of accesses", {Source::Kind::timing, index});
            }
        }
    }

    /// For an instruction that only runs if the condition at `decider` holds.
    void check_conditional(std::uint32_t index, std::uint32_t decider, const Source& condition) {
        const isa::Instruction& instruction = at(index);
        bool meets_unwritten =
            instruction.opcode == isa::Opcode::undefined && follows(Flow::unwritten_values);
        isa::for_each_use(instruction, [&](const isa::Value& operand) {
            meets_unwritten = meets_unwritten || may_be_unwritten(operand);
        });
        for (const isa::Value& result : instruction.results) {
            meets_unwritten = meets_unwritten || may_be_unwritten(result);
            // A register with one writer has the same value wherever it can be read.
            if (follows(Flow::choices) && (writers_[result.id()] > 1 || instruction.guard)) {
                learn(registers_[result.id()], {condition});
            }
        }
        const bool only_waits = condition.kind == Source::Kind::mbarrier_test &&
                                isa::has_trait(instruction.opcode, isa::Trait::polls);
        if (meets_unwritten) {
            note(decider, "the use of an unwritten value", condition);
        } else if (!is_harmless(instruction) && !only_waits && instruction.opcode != isa::Opcode::undefined &&
                   follows(Flow::branches)) {
            note(decider, fmt::format("a branch around {}", word_for(instruction)), condition);
        }
    }

    void follow_copy(std::uint32_t index) {
        const isa::Instruction& copy = at(index);
        const std::vector<isa::ArrayId> device = arrays_in(launch_.space, isa::Space::global);
        const bool loads_tensor = copy.opcode == isa::Opcode::tensor_load;
        const bool stores_tensor = copy.opcode == isa::Opcode::tensor_store;
        if (loads_tensor || stores_tensor) {
            note(index, "a tensor map", in_arrays(targets(copy.operands[loads_tensor ? 1 : 0])).source);
        }
        Knowledge contents = in_arrays(loads_tensor ? device : targets(copy.operands[1]));
        contents.add({{copy.attributes.reduces ? Source::Kind::timing : Source::Kind::none, index}});
        if (follows(Flow::copies)) {
            put_into(stores_tensor ? device : targets(copy.operands[0]), contents);
        }
    }

    /// Returns what is known about the results.
    Knowledge follow_access(std::uint32_t index, Knowledge operands) {
        const isa::Instruction& access = at(index);
        const std::vector<isa::ArrayId> arrays = targets(access.operands[0]);
        const bool is_atomic = access.opcode == isa::Opcode::atomic;
        const Knowledge by_timing{
            {follows(Flow::atomics) ? Source::Kind::timing : Source::Kind::none, index}};
        Knowledge results = in_arrays(arrays);
        if (is_atomic && access.attributes.operation == isa::Operation::compare_exchange) {
            operands.add(results);
            operands.add(by_timing);
            note(index, "the success of a compare-exchange", operands.source);
        }
        if (access.opcode == isa::Opcode::store && question_.accepts_equal_stores) {
            note(index, "the equality of stores", operands.source);
        }
        if (is_atomic && !commutes_with_others(index, arrays)) {
            operands.add(by_timing);
        }
        if (access.opcode != isa::Opcode::load && follows(Flow::memory)) {
            put_into(arrays, operands);
        }
        // CUDA lets volatile accesses to a flag meet without a race.
        if (is_atomic || (access.attributes.is_volatile && launch_.is_cuda())) {
            results.add(by_timing);
        }
        if (!question_.loads_anything.empty() && question_.loads_anything[index] &&
            results.may_be_unwritten) {
            results.add({{Source::Kind::timing, index}});
        }
        return results;
    }

    /// Whether the arrays end up the same in any order of their atomics.
    bool commutes_with_others(std::uint32_t index, const std::vector<isa::ArrayId>& arrays) {
        const isa::Instruction& atomic = at(index);
        const std::pair kind{atomic.attributes.operation, isa::component_type(atomic)};
        bool commutes = isa::info(kind.first).commutes;
        for (const isa::ArrayId array : arrays) {
            commutes = atomics_.try_emplace(array, kind).first->second == kind && commutes;
        }
        return commutes;
    }

    void follow(std::uint32_t index) {
        const isa::Instruction& instruction = at(index);
        const isa::Opcode opcode = instruction.opcode;
        Knowledge known;
        for (const isa::Value& operand : instruction.operands) {
            known.add(of(operand));
        }
        if (isa::starts_copy(opcode)) {
            follow_copy(index);
            return;
        }
        if (isa::is_access(instruction)) {
            known = follow_access(index, known);
        } else if (opcode == isa::Opcode::wait_event_list) {
            note(index, "an event", in_arrays(targets(instruction.operands[1])).source);
        } else if (opcode == isa::Opcode::warpgroup_multiply) {
            known.add(in_arrays(arrays_in(launch_.space, isa::Space::local)));
        } else if (isa::has_trait(opcode, isa::Trait::polls)) {
            known = {{Source::Kind::mbarrier_test, index}};
        } else if (opcode == isa::Opcode::active_mask) {
            known = {{Source::Kind::timing, index}};
        } else if (isa::is_collective(opcode)) {
            known = {follows(Flow::exchanges) ? known.source : Source{}, true};
        }
        known.may_be_unwritten = known.may_be_unwritten || opcode == isa::Opcode::undefined;
        for (const isa::Value& result : instruction.results) {
            learn(registers_[result.id()], known);
        }
    }

    Place latch_of(isa::BlockId header) const {
        const std::uint32_t loop = *flow_.innermost_loop[header];
        // Of loops that end together, the inner ones come first, and have the higher numbers.
        return {flow_.loops[loop].end - 1, flow_.loops.size() - loop};
    }

    void add_successors(isa::BlockId block, std::set<Place>& places) const {
        const std::vector<isa::BlockId>& successors = program_.blocks[block].successors;
        if (successors.empty()) {
            places.insert({flow_.order.size()});
        }
        for (const isa::BlockId next : successors) {
            const bool repeats = flow_.position[next] <= flow_.position[block];
            places.insert(repeats ? latch_of(next) : Place{flow_.position[next]});
        }
    }

    void check_conditional_block(isa::BlockId block, std::uint32_t decider, const Source& condition) {
        for (std::uint32_t index = first_indices_[block]; index <= last_index(block); ++index) {
            check_conditional(index, decider, condition);
        }
    }

    /// Goes through the blocks between a branch and the place where its lanes meet again.
    void follow_branch(isa::BlockId block) {
        const std::uint32_t branch = last_index(block);
        const Source condition =
            at(branch).opcode == isa::Opcode::branch ? of(at(branch).operands[0]).source : Source{};
        if (!condition.varies()) {
            return;
        }
        std::set<Place> places;
        add_successors(block, places);
        while (places.size() > 1 && !found_) {
            const auto [position, latch] = places.extract(places.begin()).value();
            if (latch == 0) {
                check_conditional_block(flow_.order[position], branch, condition);
                add_successors(flow_.order[position], places);
                continue;
            }
            // Some lanes repeat the loop while others have left it.
            const isa::analysis::Loop& loop = flow_.loops[flow_.loops.size() - latch];
            if (condition.kind != Source::Kind::mbarrier_test && follows(Flow::branches)) {
                note(branch,
                     loop.begin > flow_.position[block] ? "a branch around a loop" : "the end of a loop",
                     condition);
            }
            for (const isa::BlockId inside :
                 std::span(flow_.order).subspan(loop.begin, loop.end - loop.begin)) {
                check_conditional_block(inside, branch, condition);
                add_successors(inside, places);
            }
            places.erase(places.begin(), places.upper_bound({position, latch}));
        }
    }

    const CheckedLaunch& launch_;
    const isa::Program& program_;
    const DataQuestion& question_;
    const isa::analysis::ControlFlow flow_;
    const isa::analysis::PointerOrigins origins_;
    const std::vector<std::uint32_t> first_indices_;
    std::vector<Knowledge> registers_;
    /// By register, how many instructions write it.
    std::vector<std::uint32_t> writers_;
    std::vector<Knowledge> arrays_;
    /// For each array, the operation and the type of its first atomic.
    std::map<isa::ArrayId, std::pair<isa::Operation, isa::Type>> atomics_;
    bool has_learnt_ = false;
    std::optional<Dependence> found_;
};

} // namespace

std::vector<bool> all_buffers(const CheckedLaunch& launch) {
    std::vector<bool> is_free(launch.space.arrays().size());
    for (isa::ArrayId id = 0; id < is_free.size(); ++id) {
        const isa::Array& array = *launch.space[id].declaration;
        const bool is_own = id < launch.program.arrays.size();
        const bool is_table = is_own && array.storage == isa::Array::Storage::declared &&
                              !array.as_parameter &&
                              (array.is_read_only || array.space == isa::Space::constant);
        is_free[id] = launch.space[id].allocation != nullptr && !is_table &&
                      !(is_own && isa::is_aggregate(launch.program, id));
    }
    return is_free;
}

std::optional<Dependence> find_dependence(const CheckedLaunch& launch, const DataQuestion& question) {
    return DependenceSearch(launch, question).run();
}

} // namespace stagesim::sim::checks
