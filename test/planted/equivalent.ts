/** The planted rewrites that change nothing, each with the reason. They were found by reading the graphs. */
export const EQUIVALENT: Readonly<Record<string, string>> = {
  'integer-operator JsonCodec.encode (After LICM) B2.1 to +': 'dead: feeds only an unused load',
  'operand-order _RegExp. (After LICM) B1.3 to -': 'dead: feeds only unused loads',
  'comparison-boundary _NumberBuffer. (After LICM) B1.5 to <=': 'both branches give 16 for 16',
  'constant-off-by-one __Float32List&_TypedList&_DoubleListMixin&_TypedDoubleListMixin.sublist (After LICM) B38.1 input 1':
    'both branches copy the same bytes',
  'sign-extension _BigIntImpl._absCompare (After LICM) B8.3 as _Int32List':
    'the result keeps its 32-bit representation, so its bits',
  'sign-extension _BigIntImpl._estimateQuotientDigit (After LICM) B4.3 as _Int32List':
    'the result keeps its 32-bit representation, so its bits',
  'logical-shift __Map&_HashVMBase&MapMixin&_HashBase&_OperatorEqualsAndHashCode&_LinkedHashMapMixin._set (After LICM) B18.1 to >>>':
    'the operand is never negative',
  'logical-shift __ConstMap&_HashVMImmutableBase&MapMixin&_HashBase&_OperatorEqualsAndCanonicalHashCode&_LinkedHashMapMixin._getValueOrData (After LICM) B1.8 to >>>':
    'the operand is never negative',
  'logical-shift __ConstSet&_HashVMImmutableBase&SetMixin&_HashBase&_OperatorEqualsAndCanonicalHashCode&_LinkedHashSetMixin._init (After LICM) B5.7 to >>>':
    'the operand is never negative',
  'narrowed-to-32-bits _startsWithData (After LICM) B5.2': 'the result fits 32 bits',
  'narrowed-to-32-bits _Uri._makeScheme (After LICM) B16.1':
    'an index, which differs only past 2^31 elements',
  'narrowed-to-32-bits __Set&_HashVMBase&SetMixin&_HashBase&_OperatorEqualsAndHashCode&_LinkedHashSetMixin._init (After LICM) B10.0':
    'an index, which differs only past 2^31 elements',
  'dropped-null-check tourTryCatch (After LICM) B16.0': 'the check cannot fail',
  'dropped-null-check _NamespaceImpl.get__namespace (After LICM) B5.1': 'the check cannot fail',
  'dropped-call __Int32ArrayView&_TypedListView&_IntListMixin&_TypedIntListMixin.sublist (After LICM) B18.0':
    'unreachable: the allocation before it throws for a negative length',
  'wrong-field createConstMapFromMapOfDeeplyImmutables (After LICM) B3.0 reads ArgumentsDescriptor.type_args_len':
    'dead: feeds only an unused load',
  'wrong-field _checkAbiSpecificIntegerMapping (After LICM) B3.0 reads ArgumentsDescriptor.type_args_len':
    'dead: feeds only an unused load',
  'load-merged-across-write _Future._chainCoreFuture (After LICM) B13.4': 'the context has not escaped',
  'check-hoisted-above-branch Expando.[] (After LICM) B5.2': 'the check cannot fail',
  'check-sunk-below-store _GrowableList._grow (After LICM) B4.0 below StoreIndexed B4.4':
    'the check cannot fail',
  'check-sunk-below-store _OneByteString.toLowerCase (After LICM) B8.0 below StoreIndexed B8.2':
    'the check cannot fail',
  'stores-reordered _TimerHeap._bubbleUp (After LICM) B3.2 below StoreField B3.3':
    'the objects differ on this path',
  'stores-reordered _TimerHeap._bubbleDown (After LICM) B17.2 below StoreField B17.3':
    'the objects differ on this path',
};
