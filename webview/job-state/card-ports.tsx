import { Handle, Position as Side } from '@xyflow/react';
import type { ComponentType, CSSProperties, ReactElement } from 'react';
import type { Card, PortPlace } from '../../core/layout/cards';
import './card-ports.css';
import { flowId, outputId } from './elements';

interface CardPortsProps {
  card: Card;
  isConnectable: boolean;
  /** The handle of the input, or the link of the output, that a link is being aimed at. */
  aimed?: { handle?: string; link?: string };
  /** Drawn after the name of each output, where rows leave by several. */
  Badge?: ComponentType<{ link: string }>;
}

/** These tell nothing that the side of the card does not. */
const PLAIN_LABELS = new Set(['Input', 'Output']);

export function CardPorts({ card: { inputs, outputs }, isConnectable, aimed, Badge }: CardPortsProps): ReactElement {
  const isNamed = (port: PortPlace, side: readonly PortPlace[]): boolean =>
    port.place !== 'first' || side.some(({ place }) => place === 'row');
  const shared = (port: PortPlace, side: Side) => ({
    position: port.place === 'edge' ? Side.Bottom : side,
    style: styleOf(port),
    className: 'port',
    role: 'img',
    'data-place': port.place,
    isConnectable,
  });
  return (
    <>
      {inputs.map((input) => (
        <Handle
          key={input.handle}
          {...shared(input, Side.Left)}
          id={flowId(input.handle)}
          type="target"
          aria-label={spoken('Input', input.label, input.link ? `from ${input.link}` : 'not linked')}
          title={input.label}
          data-input={input.handle}
          data-aimed={aimed?.handle === input.handle}
        />
      ))}
      {outputs.map((output) => (
        <Handle
          key={output.link}
          {...shared(output, Side.Right)}
          id={outputId(output.port)}
          type="source"
          aria-label={spoken('Output', output.label)}
          title={[output.label, output.help].filter(Boolean).join('\n')}
          data-output={output.link}
          data-aimed={aimed?.link === output.link}
        />
      ))}
      {inputs
        .filter((input) => isNamed(input, inputs) && !PLAIN_LABELS.has(input.label))
        .map((input) => (
          <div key={input.handle} className="port-tag of-input" data-place={input.place} style={styleOf(input)}>
            <span className="port-label" aria-hidden>
              {input.label}
            </span>
          </div>
        ))}
      {outputs
        .filter((output) => isNamed(output, outputs))
        .map((output) => (
          <div
            key={output.link}
            className="port-tag of-output"
            data-place={output.place}
            data-output={output.link}
            style={styleOf(output)}
          >
            {!PLAIN_LABELS.has(output.label) && (
              <span className="port-label" aria-hidden>
                {output.label}
              </span>
            )}
            {Badge && output.place !== 'edge' && <Badge link={output.link} />}
          </div>
        ))}
    </>
  );
}

const styleOf = ({ place, y }: PortPlace): CSSProperties | undefined => (place === 'edge' ? undefined : { top: y });

function spoken(side: string, label: string, state?: string): string {
  return [PLAIN_LABELS.has(label) ? side : `${side} ${label}`, state].filter(Boolean).join(', ');
}
