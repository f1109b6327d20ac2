import type { ReactElement, ReactNode } from 'react';
import type { Shape } from '../../../core/metamodel/field';
import { asList } from '../../../core/syntax/json';
import { Button } from '../../controls/button';
import { useForm } from './host';
import { blankOf, useModes } from './modes';
import { ProblemList } from './problem-list';
import { RecordRow } from './record-row';
import { Row, Rows, type RowActions } from './rows';
import { isContainer } from './scalar-text';
import { itemSlot, problemsOf, type Slot } from './slot';
import { ValueControl } from './value-control';

interface ListControlProps {
  slot: Slot;
  item: Shape;
  /** A control to put after the item at this index. */
  rowEnd?(index: number): ReactNode;
}

export function ListControl({ slot, item, rowEnd }: ListControlProps): ReactElement {
  const { host, focus } = useForm();
  const indexes = asList(slot.value).map((_, index) => index);
  const count = indexes.length;
  const focusRow = (index: number): void => focus([...slot.path, index]);

  const row = (index: number): ReactElement => {
    const own = itemSlot(host, slot, index, item);
    if (index === count && (isContainer(item) || item.kind === 'boolean')) {
      const add = (): void => {
        host.send(own.write(blankOf(item)));
        focusRow(index);
      };
      return (
        <Button key="add" look="link" icon="add" className="row-add" aria-label={own.label} onClick={add}>
          Add
        </Button>
      );
    }
    const actions: RowActions = {
      index,
      count,
      move(to) {
        host.send({ kind: 'reorder', path: own.path, to });
        focusRow(to);
      },
      remove() {
        host.send(own.remove);
        focusRow(index);
      },
    };
    return (
      <ItemRow
        key={index}
        slot={own}
        actions={index < count ? actions : undefined}
        onEnter={() => focusRow(Math.min(index + 1, count))}
      >
        {index < count && rowEnd?.(index)}
      </ItemRow>
    );
  };

  return (
    <>
      <Rows slot={slot} keys={indexes}>
        {row}
      </Rows>
      <ProblemList problems={problemsOf(host, slot, indexes)} />
    </>
  );
}

interface ItemRowProps {
  slot: Slot;
  actions: RowActions | undefined;
  onEnter(): void;
  children: ReactNode;
}

function ItemRow({ slot: declared, actions, onEnter, children }: ItemRowProps): ReactElement {
  const { slot } = useModes(declared);
  if (slot.shape.kind === 'record') return <RecordRow slot={slot} shape={slot.shape} actions={actions} />;
  return (
    <Row path={slot.path} label={slot.label} actions={actions}>
      <ValueControl slot={slot} onEnter={onEnter} />
      {children}
    </Row>
  );
}
