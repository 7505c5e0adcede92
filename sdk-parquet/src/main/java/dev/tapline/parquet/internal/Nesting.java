package dev.tapline.parquet.internal;

import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;

/** The format's rules for lists and maps, with those for the layouts of older writers. */
final class Nesting {
    private Nesting() {}

    static boolean isNested(Type field) {
        return !field.isPrimitive() || field.isRepetition(Type.Repetition.REPEATED);
    }

    static int depth(Type field) {
        return field.isPrimitive()
                ? 0
                : 1
                        + field.asGroupType().getFields().stream()
                                .mapToInt(Nesting::depth)
                                .max()
                                .orElse(0);
    }

    static boolean hasVariant(Type field) {
        return !field.isPrimitive()
                && (field.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.VariantLogicalTypeAnnotation
                        || field.asGroupType().getFields().stream().anyMatch(Nesting::hasVariant));
    }

    static boolean isList(GroupType group) {
        return group.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation
                && holdsOneRepeatedField(group);
    }

    /** Says whether a list's repeated field only wraps the element, as against being it. */
    static boolean wrapsElements(GroupType list) {
        Type repeated = list.getType(0);
        return !repeated.isPrimitive()
                && repeated.asGroupType().getFieldCount() == 1
                && !holdsOneRepeatedField(repeated.asGroupType())
                && !repeated.getName().equals("array")
                && !repeated.getName().equals(list.getName() + "_tuple");
    }

    static boolean isMap(GroupType group) {
        LogicalTypeAnnotation meaning = group.getLogicalTypeAnnotation();
        return (meaning instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
                        || meaning instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation)
                && holdsOneRepeatedField(group)
                && !group.getType(0).isPrimitive()
                && group.getType(0).asGroupType().getFieldCount() <= 2;
    }

    private static boolean holdsOneRepeatedField(GroupType group) {
        return group.getFieldCount() == 1 && group.getType(0).isRepetition(Type.Repetition.REPEATED);
    }
}
