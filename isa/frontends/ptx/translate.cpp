#include "isa/frontends/ptx/translate.hpp"

#include "isa/frontends/ptx/instructions.hpp"
#include "isa/frontends/ptx/names.hpp"
#include "isa/frontends/ptx/statement_parser.hpp"
#include "isa/frontends/ptx/targets.hpp"
#include "isa/frontends/ptx/translation.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::isa::ptx {
namespace {

const Rule& rule_for(const Translation& instruction) {
    for (const RuleTable rules :
         {arithmetic_rules(), comparison_rules(), bit_rules(), packed_rules(), move_rules(), memory_rules(),
          copy_rules(), synchronization_rules(), warp_rules(), matrix_rules(), wmma_rules()}) {
        const auto rule = std::ranges::find(rules, instruction.name(), &Rule::name);
        if (rule != rules.end()) {
            return *rule;
        }
    }
    instruction.fail(instruction.name() == "tcgen05" ? "is not supported: it needs Blackwell's tensor cores"
                                                     : "is not supported");
}

/// An `asm` statement has only its operands, and the registers of earlier ones.
class AroundAssembly final : public Surroundings {
public:
    void reach(const Statement& /*statement*/) override {}
    std::optional<Value> find_variable(const std::string& /*name*/) override { return std::nullopt; }
    Value declare(const Variable& variable) override { refuse('.' + variable.space); }
    void call(const std::string& /*function*/, const std::vector<Binding>& /*results*/,
              const std::vector<Binding>& /*arguments*/) override {
        refuse("call");
    }
    void leave() override { refuse("ret"); }
    bool shares_registers() const override { return true; }

private:
    [[noreturn]] static void refuse(std::string_view word) {
        throw Error(fmt::format("'{}' is not supported", word));
    }
};

class Translator {
public:
    Translator(Builder& builder, const Fragment& fragment, const Bindings& bindings,
               Surroundings& surroundings)
        : builder_(builder), surroundings_(surroundings), names_(builder, fragment, bindings, surroundings) {}

    void translate(const Statement& statement) {
        names_.enter(statement.braces);
        surroundings_.reach(statement);
        std::visit([this](const auto& content) { add(content); }, statement.content);
    }

    /// Starts a new block after a jump, since even unreachable code needs one.
    void open_block() {
        if (builder_.is_terminated()) {
            builder_.move_to(builder_.add_block());
        }
    }

private:
    void add(const Declaration& declaration) {
        // A pair of halves is kept as its 32 bits.
        const std::optional<DataType> type =
            declaration.type == "f16x2" ? DataType{Type::i32} : find_data_type(declaration.type);
        if (!type) {
            throw Error(fmt::format("registers of type '.{}' are not supported", declaration.type));
        }
        if (declaration.count) {
            names_.declare_numbered(declaration.name, *declaration.count, type->type);
        } else {
            names_.declare(declaration.name, type->type);
        }
    }

    void add(const Variable& variable) { names_.declare(variable); }
    void add(const SourceLine& /*directive*/) {}
    void add(const BranchTargets& /*table*/) {}
    void add(const Label& label) { continue_in(*names_.find_label(label.name)); }

    void add(const Mnemonic& mnemonic) {
        open_block();
        if (const unsigned target = first_target(mnemonic); target != 0) {
            builder_.require(mnemonic.spelling, target);
        }
        Translation instruction(builder_, names_, mnemonic);
        std::optional<Value> guard;
        if (mnemonic.guard) {
            guard = instruction.read(*mnemonic.guard, Type::predicate);
        }
        if (instruction.name() == "bra") {
            instruction.skip({"uni"});
            branch(guard, instruction.label(0));
            instruction.finish();
            return;
        }
        const bool transfers =
            instruction.name() == "call" || instruction.name() == "ret" || instruction.name() == "brx";
        std::optional<BlockId> after;
        if (guard && (transfers || rule_for(instruction).guarding == Guarding::by_branch)) {
            after = builder_.add_block();
            const BlockId guarded = builder_.add_block();
            builder_.branch(*guard, guarded, *after);
            builder_.move_to(guarded);
        } else if (guard) {
            instruction.guard_by(*guard);
        }
        if (transfers) {
            transfer(instruction);
        } else if (!translate_tensor_conversion(instruction) && !translate_short_floats(instruction) &&
                   !translate_integer_pairs(instruction)) {
            rule_for(instruction).translate(instruction);
        }
        instruction.finish();
        if (after) {
            continue_in(*after);
        }
    }

    void transfer(Translation& instruction) {
        instruction.skip({"uni"});
        if (instruction.name() == "ret") {
            surroundings_.leave();
        } else if (instruction.name() == "call") {
            call(instruction);
        } else {
            branch_by_index(instruction);
        }
    }

    std::vector<Binding> bindings_of(Translation& instruction, const Operand& list) {
        std::vector<Binding> all;
        for (const Operand& element : list.elements) {
            const bool is_number = element.kind == Operand::Kind::integer;
            all.push_back(is_number ? Binding{Value::i64(element.integer), false}
                                    : instruction.require(names_.find(element.name), "an argument"));
        }
        return all;
    }

    void call(Translation& instruction) {
        std::size_t position = 0;
        const auto take_list = [&] {
            const bool is_given = position < instruction.operand_count() &&
                                  instruction.operand(position).kind == Operand::Kind::vector;
            return is_given ? bindings_of(instruction, instruction.operand(position++))
                            : std::vector<Binding>();
        };
        const std::vector<Binding> results = take_list();
        const std::string& function = instruction.operand(position++).name;
        if (names_.find(function)) {
            instruction.fail("goes through a pointer, which is not supported in a .ptx file");
        }
        surroundings_.call(function, results, take_list());
    }

    void branch_by_index(Translation& instruction) {
        const BranchTargets* const table = names_.find_table(instruction.operand(1).name);
        if (!instruction.take("idx") || table == nullptr) {
            instruction.fail("needs .idx and a table of .branchtargets");
        }
        const Value index = instruction.source(0, Type::i32);
        for (std::size_t entry = 0; entry < table->labels.size(); ++entry) {
            const BlockId target = instruction.require(names_.find_label(table->labels[entry]), "a label");
            branch(instruction.compare(Opcode::equal, index, Value::i32(entry)), target);
        }
        builder_.effect(Opcode::trap, {}, {.text = "the index of brx.idx lies within its table"});
    }

    void branch(std::optional<Value> guard, BlockId target) {
        if (!guard) {
            builder_.jump(target);
            return;
        }
        const BlockId otherwise = builder_.add_block();
        builder_.branch(*guard, target, otherwise);
        builder_.move_to(otherwise);
    }

    void continue_in(BlockId block) {
        if (!builder_.is_terminated()) {
            builder_.jump(block);
        }
        builder_.move_to(block);
    }

    Builder& builder_;
    Surroundings& surroundings_;
    Names names_;
};

} // namespace

void translate(Builder& builder, std::string_view text, const Bindings& bindings) {
    try {
        AroundAssembly surroundings;
        translate(builder, StatementParser(text).fragment(), bindings, surroundings);
    } catch (const Error& problem) {
        throw Error(fmt::format("inline PTX: {}", problem.what()));
    }
}

void translate(Builder& builder, const Fragment& fragment, const Bindings& bindings,
               Surroundings& surroundings) {
    Translator translator(builder, fragment, bindings, surroundings);
    for (const Statement& statement : fragment.statements) {
        translator.translate(statement);
    }
    translator.open_block();
}

} // namespace stagesim::isa::ptx
