#pragma once

#include "isa/program/builder.hpp"
#include "isa/program/verifier.hpp"
#include "sim/launch/context.hpp"
#include "tests/sim/checks/oracle.hpp"

#include <random>

namespace stagesim::checks_test {

using isa::Type;
using isa::Value;

/// What the generators of random kernels share. Each statement gets a line of its own.
class KernelGenerator {
public:
    isa::Program program;
    sim::launch::Invocation invocation;

protected:
    static constexpr std::uint64_t array_words = 256;

    explicit KernelGenerator(unsigned seed) : random_(seed), builder_(program) {
        program.files.push_back({"random"});
        program.rules = chance(2) ? isa::Rules::cuda : isa::Rules::opencl;
        item_ = builder_.emit(Opcode::local_id, Type::i32, {});
        group_ = builder_.emit(Opcode::group_id, Type::i32, {});
    }

    void finish() {
        builder_.exit();
        isa::verify(program);
        invocation.memory = &context_.memory;
        invocation.variables = context_.bind_variables(program, {});
    }

    unsigned below(unsigned limit) { return random_() % limit; }
    bool chance(unsigned one_in) { return below(one_in) == 0; }
    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[below(choices.size())];
    }
    std::uint64_t items() const { return invocation.launch.local.x; }
    isa::Space space_of(Value array) const { return program.arrays[isa::array_of(array.bits)].space; }

    Value add_array(std::string name, isa::Space space) {
        return builder_.add_array({.name = std::move(name),
                                   .space = space,
                                   .element = isa::element_type(Type::i32),
                                   .shape = {array_words},
                                   .bytes = array_words * sizeof(std::uint32_t)});
    }

    Value compute(Opcode opcode, Value a, Value b, Type type = Type::i32) {
        return builder_.emit(opcode, type, {a, b});
    }
    void next_line() { builder_.set_location(builder_.intern({0, ++line_})); }

    template <class Body>
    void add_if(Value condition, Body body) {
        const isa::BlockId taken = builder_.add_block();
        const isa::BlockId after = builder_.add_block();
        builder_.branch(condition, taken, after);
        builder_.move_to(taken);
        body();
        builder_.jump(after);
        builder_.move_to(after);
    }

    isa::Attributes ordering() {
        return {.order = one_of({isa::Order::relaxed, isa::Order::acquire, isa::Order::release,
                                 isa::Order::acquire_release, isa::Order::sequentially_consistent}),
                .scope = one_of({isa::Scope::device, isa::Scope::device, isa::Scope::device,
                                 isa::Scope::work_group, isa::Scope::wavefront})};
    }

    Value fences() {
        const std::uint32_t any = one_of({0U, isa::local_fence, isa::global_fence, isa::all_fences});
        return Value::i32(program.rules == isa::Rules::cuda || chance(2) ? isa::all_fences : any);
    }

    sim::launch::Context context_;
    std::mt19937 random_;
    isa::Builder builder_;
    Value item_;
    Value group_;
    std::uint32_t line_ = 0;
};

} // namespace stagesim::checks_test
