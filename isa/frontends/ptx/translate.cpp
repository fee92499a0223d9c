#include "isa/frontends/ptx/translate.hpp"

#include "isa/frontends/ptx/instructions.hpp"
#include "isa/frontends/ptx/names.hpp"
#include "isa/frontends/ptx/syntax.hpp"
#include "isa/frontends/ptx/targets.hpp"
#include "isa/frontends/ptx/translation.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::isa::ptx {
namespace {

const Rule& rule_for(const Translation& instruction) {
    for (const RuleTable rules : {arithmetic_rules(), bit_rules(), packed_rules(), move_rules(),
                                  memory_rules(), copy_rules(), synchronization_rules(), warp_rules()}) {
        const auto rule = std::ranges::find(rules, instruction.name(), &Rule::name);
        if (rule != rules.end()) {
            return *rule;
        }
    }
    instruction.fail("is not supported");
}

class Translator {
public:
    Translator(Builder& builder, const Fragment& fragment, const Bindings& bindings)
        : builder_(builder), names_(builder, fragment, bindings) {}

    void translate(const Statement& statement) {
        names_.enter(statement.braces);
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
            throw Error(
                fmt::format("inline PTX: registers of type '.{}' are not supported", declaration.type));
        }
        for (const std::string& name : declaration.names) {
            names_.declare(name, type->type);
        }
    }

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
        const Rule& rule = rule_for(instruction);
        std::optional<BlockId> after;
        if (guard && rule.guarding == Guarding::by_branch) {
            after = builder_.add_block();
            const BlockId guarded = builder_.add_block();
            builder_.branch(*guard, guarded, *after);
            builder_.move_to(guarded);
        } else if (guard) {
            instruction.guard_by(*guard);
        }
        if (!translate_short_floats(instruction) && !translate_integer_pairs(instruction)) {
            rule.translate(instruction);
        }
        instruction.finish();
        if (after) {
            continue_in(*after);
        }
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
    Names names_;
};

} // namespace

void translate(Builder& builder, std::string_view text, const Bindings& bindings) {
    const Fragment fragment = parse(text);
    Translator translator(builder, fragment, bindings);
    for (const Statement& statement : fragment.statements) {
        translator.translate(statement);
    }
    translator.open_block();
}

} // namespace stagesim::isa::ptx
