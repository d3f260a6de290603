package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

func (f frame) unary(expr *hclsyntax.UnaryOpExpr) *Value {
	operand := f.evaluate(expr.Val)
	value, diags := (&hclsyntax.UnaryOpExpr{Op: expr.Op, Val: literal(operand.Value)}).Value(nil)
	if diags.HasErrors() {
		return f.invalidOperands(expr, expr.Op, operand)
	}
	f.mayMisfit(expr.Range(), operand, expr.Op.Type)
	result := f.operation(value, operand)
	result.constant, result.written = operand.constant, operand.written
	return result
}

func (f frame) binary(expr *hclsyntax.BinaryOpExpr) *Value {
	if expr.Op == hclsyntax.OpLogicalAnd || expr.Op == hclsyntax.OpLogicalOr {
		return f.logical(expr)
	}
	left, right := f.evaluate(expr.LHS), f.evaluate(expr.RHS)
	if !f.spendOn(left, right) {
		return stopped()
	}
	isEquality := expr.Op == hclsyntax.OpEqual || expr.Op == hclsyntax.OpNotEqual
	for _, operand := range []*Value{left, right} {
		if text, isText := textOf(operand.Value); isText && !isEquality && limits.CheckNumberText(text) != nil {
			return f.stopAtLimit(expr.Range())
		}
	}
	value, diags := operate(expr.Op, left, right)
	switch {
	case diags.HasErrors():
		return f.invalidOperands(expr, expr.Op, left, right)
	case isEquality && (left.IsNull() || right.IsNull()):
		return computed(value, left.shape(), right.shape())
	case !isEquality:
		f.mayMisfit(expr.LHS.Range(), left, cty.Number)
		f.mayMisfit(expr.RHS.Range(), right, cty.Number)
	}
	return f.built(f.operation(value, left, right))
}

func operate(op *hclsyntax.Operation, left, right *Value) (cty.Value, hcl.Diagnostics) {
	return (&hclsyntax.BinaryOpExpr{LHS: literal(left.Value), Op: op, RHS: literal(right.Value)}).Value(nil)
}

// invalidOperands does not repeat HCL's message, which can tell what a string is.
func (f frame) invalidOperands(expr hclsyntax.Expression, op *hclsyntax.Operation, operands ...*Value) *Value {
	want := op.Impl.Params()[0].Type
	text, blamed := "Invalid operation\nIt has no result for these operands.", operands
	for _, operand := range operands {
		if _, err := convert.Convert(operand.Value, want); err != nil || operand.IsNull() {
			kind := diag.Kind(operand.Type())
			if operand.IsNull() {
				kind = "null"
			}
			text = fmt.Sprintf("Invalid operand\nThis operator takes %s, and is given %s.", diag.Kind(want), kind)
			blamed = []*Value{operand.shape()}
			break
		}
	}
	failure := f.fail(Invalid, expr.Range(), text, blamed...)
	failure.Value = cty.UnknownVal(op.Type)
	return failure
}

// logical evaluates && and || as the newest engines do: either side can decide, and the other side's errors are
// dropped.
func (f frame) logical(expr *hclsyntax.BinaryOpExpr) *Value {
	left, leftFailures := f.attempt(expr.LHS)
	right, rightFailures := f.attempt(expr.RHS)
	value, diags := operate(expr.Op, left, right)
	if diags.HasErrors() {
		f.keep(leftFailures)
		f.keep(rightFailures)
		return f.invalidOperands(expr, expr.Op, left, right)
	}
	decides := func(side *Value) bool {
		truth, _ := convert.Convert(side.plain(), cty.Bool)
		return truth.IsKnown() && truth.True() == (expr.Op == hclsyntax.OpLogicalOr)
	}
	if f.scope.options.Lacks&ShortCircuit != 0 {
		isExcusedBy := func(other *Value, failures []*Failure) bool {
			return !failed(failures) && (!other.IsKnown() || decides(other))
		}
		switch {
		case (failed(rightFailures) || right.IsNull()) && isExcusedBy(left, leftFailures):
			return f.failLacking(ShortCircuit, expr.RHS.Range(), append(subjectsOf(rightFailures), right)...)
		case (failed(leftFailures) || left.IsNull()) && isExcusedBy(right, rightFailures):
			return f.failLacking(ShortCircuit, expr.LHS.Range(), append(subjectsOf(leftFailures), left)...)
		case !left.IsKnown() || !right.IsKnown():
			f.keep(append(leftFailures, rightFailures...))
			return f.operation(cty.UnknownVal(cty.Bool).WithSameMarks(value), left, right)
		}
	}
	switch {
	case decides(left):
		f.keep(leftFailures)
		return computed(value, left)
	case decides(right):
		f.keep(rightFailures)
		return computed(value, right)
	}
	f.keep(failuresBeside(right, failed(rightFailures), leftFailures))
	f.keep(failuresBeside(left, failed(leftFailures), rightFailures))
	return f.operation(value, left, right)
}

// failuresBeside returns the failures of one side of && or ||, given another side that has not decided the result.
func failuresBeside(other *Value, otherFailed bool, failures []*Failure) []*Failure {
	if other.IsKnown() || otherFailed {
		return guardedBy(other, failures)
	}
	return asPossible(other, failures)
}

// conditional evaluates both branches, as the type of the result is what they have in common.
func (f frame) conditional(expr *hclsyntax.ConditionalExpr) *Value {
	condition := f.evaluate(expr.Condition)
	truth, err := convert.Convert(condition.plain(), cty.Bool)
	if err != nil || condition.IsNull() {
		return f.fail(Invalid, expr.Condition.Range(),
			"Invalid condition\nA condition must be true or false, and not null.",
			condition.shape())
	}

	risks := f.risks
	yes, yesFailures := f.attempt(expr.TrueResult)
	yesRisks := f.risks - risks
	no, noFailures := f.attempt(expr.FalseResult)
	if !f.spendOn(yes, no) {
		return stopped()
	}
	unify := func() (cty.Value, bool) {
		value, diags := (&hclsyntax.ConditionalExpr{
			Condition: literal(truth), TrueResult: literal(yes.plain()), FalseResult: literal(no.plain()),
		}).Value(nil)
		return value, !diags.HasErrors()
	}
	inconsistent := func() *Value {
		return f.refuse(expr.Range(), fmt.Sprintf("Inconsistent conditional result types\n"+
			"Both results must convert to one type, at every depth. The first is %s, and the second %s.",
			diag.Kind(yes.Type()), diag.Kind(no.Type())), yes, no)
	}

	if !truth.IsKnown() {
		f.keep(asPossible(condition, append(yesFailures, noFailures...)))
		value, unified := unify()
		if !unified {
			return inconsistent()
		}
		result := f.operation(chosenBy(value, condition, yes, no), condition)
		for _, branch := range []*Value{yes, no} {
			// The engines can know the length of the result from the types of the branches.
			if branch.lacksType() && !failed(append(yesFailures, noFailures...)) {
				result.inputs = append(result.inputs, branch)
			}
		}
		return result
	}

	chosen, failures, other, otherFailures := yes, yesFailures, no, noFailures
	if truth.True() {
		f.risks = risks + yesRisks
	} else {
		chosen, failures, other, otherFailures = no, noFailures, yes, yesFailures
		f.risks -= yesRisks
	}
	f.keep(guardedBy(condition, failures))
	result := chosen.as(chosenBy(chosen.Value, condition, other), condition)
	if chosen.Type().Equals(other.Type()) {
		return result
	}
	if !f.spendOnArguments(chosen, other) {
		return stopped()
	}
	value, unified := unify()
	// Where the other branch has a type that guard does not know, the engines may convert the result further.
	inDoubt := other.lacksType() && !failed(otherFailures) && chosen.Type() != cty.String
	switch {
	case unified && (!inDoubt || value.IsWhollyKnown()):
		result.Value = value.WithSameMarks(result.Value)
	case !inDoubt && !chosen.lacksType():
		return inconsistent()
	default:
		inDoubt = true
	}
	if inDoubt {
		result.basis = OnProvider
	}
	return result
}
